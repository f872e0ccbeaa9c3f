// A replay from a file that the visitor chose or dropped. It is read here, and never sent to the server.
import { Schema } from "../net/messages.js";
import { inputById } from "../ui/dom.js";

const MOST_MEBIBYTES = 16;
const MOST_FRAMES = 100_000;
/** The tag of `format_version`, with which every packed replay begins, and no JSON. */
const FIRST_PACKED_BYTE = 8;

/**
 * Unlike File.text(), this goes by a UTF-16 byte-order mark.
 * @param {File} file
 * @returns {Promise<string>}
 */
const textOf = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsText(file);
  });

/** Throws the reason if it is no replay. @param {File} file */
export async function readReplay(file) {
  if (!file.size) throw new Error("it is empty");
  if (file.size > MOST_MEBIBYTES * 2 ** 20) throw new Error(`it is over ${MOST_MEBIBYTES} MiB`);
  const schema = await Schema.load();
  const bytes = new Uint8Array(await file.arrayBuffer());
  const replay = /** @type {Replay} */ (
    bytes[0] === FIRST_PACKED_BYTE
      ? schema.fromPacked("Replay", bytes)
      : schema.fromJson("Replay", JSON.parse(await textOf(file)))
  );
  const { duel, frames } = replay;
  if (duel?.fighters.length !== 2) throw new Error("it has no duel of two fighters");
  if (frames.length > MOST_FRAMES) throw new Error(`it has over ${MOST_FRAMES.toLocaleString("en")} frames`);
  if (!duel.fighters.every(({ id }) => frames[0]?.entities.some((entity) => entity.id === id)))
    throw new Error("its first frame does not show both fighters");
  if (frames.length <= duel.fightTicks) throw new Error("it ends before its fight does");
  return replay;
}

/**
 * Calls `open` with a file that is chosen, or dropped on `area`.
 * @type {(area: HTMLElement, open: (file: File) => void) => void}
 */
export function offerFile(area, open) {
  const input = inputById("file");
  input.onchange = () => {
    const [file] = input.files ?? [];
    // The same file can then be chosen again, once it is mended.
    input.value = "";
    if (file) open(file);
  };
  area.ondragover = (event) => event.preventDefault();
  area.ondrop = (event) => {
    event.preventDefault();
    const [file] = event.dataTransfer?.files ?? [];
    if (file) open(file);
  };
}
