// The filters above the list of finished duels, which live in the page's address, and the duels that are running.
import { get } from "../net/api.js";
import { byId, el, fill } from "../ui/dom.js";

const RUNNING_SHOWN = 12;

/** The filters that the address has. */
export function searchedFor() {
  const query = new URLSearchParams(location.search);
  return Object.fromEntries(
    [...byId("search").querySelectorAll("input")].flatMap(({ name }) => {
      const value = query.get(name);
      return value ? [[name, value]] : [];
    }),
  );
}

export function showSearch() {
  const filters = searchedFor();
  for (const input of byId("search").querySelectorAll("input")) input.value = filters[input.name] ?? "";
  byId("csv").setAttribute("href", `/v1/duels?${new URLSearchParams({ ...filters, format: "csv" })}`);
}

/** A gateway that delays its spectators lists none, and neither does a world that is down. */
export async function showRunning() {
  const query = { player: searchedFor().player ?? "", limit: RUNNING_SHOWN };
  /** @type {{duels: Duel[]}} */
  const { duels } = await get("/v1/duels/running", query).catch(() => ({ duels: [] }));
  fill(
    byId("running"),
    duels.length > 0 && el("small", {}, "Running now"),
    duels.map(({ id, fighters }) =>
      el("a", { class: "button", href: `/?duel=${id}` }, fighters.map(({ name }) => name).join(" v ")),
    ),
  );
}
