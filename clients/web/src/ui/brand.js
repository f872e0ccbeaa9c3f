// The game's own name, in the place of the engine's in each page's title and header.
import { get } from "../net/api.js";

const ENGINE = "Tickstone";

let shown = ENGINE;

/** @param {string} page What comes before the game's name in the title. */
export function setTitle(page) {
  document.title = `${page} · ${shown}`;
}

/** @param {string} [name] */
export function showGameName(name = ENGINE) {
  // Browsers collapse the spaces of a title, and this must find the name there again.
  const next = name.trim().replace(/ +/g, " ") || ENGINE;
  if (document.title.endsWith(shown)) document.title = document.title.slice(0, -shown.length) + next;
  shown = next;
  for (const label of document.querySelectorAll(".brand span")) label.textContent = next;
}

/** For a page that needs nothing else from the content. Without an answer, the engine's name stays. */
export async function loadGameName() {
  const content = await get("/v1/content").catch(() => undefined);
  showGameName(content?.game?.name);
}
