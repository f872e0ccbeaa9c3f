// The leaderboard page: one board, chosen by `?kitSet=` and `?clock=`.
import { get, persist } from "../net/api.js";
import { loadGameName } from "../ui/brand.js";
import { byId, el, fill, inputById, report, table } from "../ui/dom.js";
import { CLOCKS, titleOf } from "../ui/words.js";

const ROWS = 100;

const query = new URLSearchParams(location.search);
const board = { kitSet: query.get("kitSet") ?? "", clock: query.get("clock") ?? "" };
if (!Object.hasOwn(CLOCKS, board.clock)) board.clock = "";

/** @param {"kitSet" | "clock"} name @param {[string, string][]} choices Each is a value and its title. */
function offer(name, choices) {
  const select = inputById(name);
  fill(
    select,
    [["", "All together"], ...choices].map(([value, title]) =>
      el("option", { value, selected: value === board[name] }, title),
    ),
  );
  select.onchange = () => {
    board[name] = select.value;
    history.replaceState(null, "", `?${new URLSearchParams(board)}`);
    load();
  };
}

/** @param {string} id @param {Rating[]} ratings @param {"player" | "label"} filter Finds a row's duels. */
function showRatings(id, ratings, filter) {
  const rows = ratings.map(({ name, house, rating, deviation, wins, losses, draws }, place) => [
    id === "claims" ? "" : place + 1,
    [
      el("a", { href: `/replay?${new URLSearchParams({ [filter]: name, kitSet: board.kitSet })}` }, name),
      house && el("small", {}, " house"),
    ],
    `${wins}–${losses}–${draws}`,
    [String(Math.round(rating)), el("small", {}, ` ±${Math.round(deviation)}`)],
  ]);
  fill(
    byId(id),
    table([id === "claims" ? "" : "#", "Name", "W–L–D", "Rating"], rows, "None on this board yet."),
  );
}

async function load() {
  const asked = JSON.stringify(board);
  /** @type {Leaderboard} */
  const { agents, models, boards } = await persist(
    () => get("/v1/leaderboard", { ...board, limit: ROWS }),
    report,
  );
  if (asked !== JSON.stringify(board)) return;
  const kitSets = new Set([...boards.map(({ kitSet }) => kitSet), board.kitSet].filter(Boolean));
  offer(
    "kitSet",
    [...kitSets].map((id) => [id, titleOf(id)]),
  );
  offer("clock", Object.entries(CLOCKS));
  showRatings("agents", agents, "player");
  showRatings(
    "verified",
    models.filter(({ verified }) => verified),
    "label",
  );
  showRatings(
    "claims",
    models.filter(({ verified }) => !verified).toSorted((a, b) => a.name.localeCompare(b.name)),
    "label",
  );
}

loadGameName();
await load();
