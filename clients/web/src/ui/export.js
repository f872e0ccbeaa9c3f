// Saves all that is stored about a player as a file.
import { el } from "./dom.js";

/** @typedef {{name: string, tables: Record<string, object[]>, nextPage?: number}} ExportPage */

/** @param {(page: number) => Promise<ExportPage>} fetchPage */
export async function saveExport(fetchPage) {
  const { nextPage, ...whole } = await fetchPage(0);
  for (let next = nextPage; next; ) {
    const page = await fetchPage(next);
    for (const [table, rows] of Object.entries(page.tables))
      whole.tables[table] = whole.tables[table].concat(rows);
    next = page.nextPage;
  }
  const href = URL.createObjectURL(new Blob([JSON.stringify(whole, null, 1)], { type: "application/json" }));
  el("a", { href, download: `tickstone-${whole.name}.json` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
