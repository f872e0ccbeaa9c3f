// The screens of a trade: the offers, and their confirmation. Scams rely on a late change, so each is made plain.
import { button, el } from "../ui/dom.js";
import { listOf } from "../ui/words.js";
import { amounts, nextOffer, shelf } from "./slots.js";

/**
 * Accept waits this long after the other's offer has changed, so that a click on its way cannot land on it.
 */
const SETTLING_MS = 2400;

/** @type {Record<string, string>} */
const ENDINGS = {
  user_action: "was declined",
  distance: "ended, as you are too far apart",
  disconnect: "ended, as one of you left",
  combat: "was broken off by combat",
};

/** @param {Update} update @returns {Game["trade"]} */
export function tradeOf({ trade, tick, tickMs }) {
  const changedTick = trade?.other.changedTick;
  return (
    trade && { ...trade, unsettled: Boolean(changedTick && (tick - changedTick) * tickMs < SETTLING_MS) }
  );
}

/** @type {(game: Game, self: Self, item: string, quantity: number) => void} */
export function changeOffer(game, self, item, quantity) {
  game.send({ setOffer: { items: nextOffer(game, self, game.trade?.own.items ?? [], { item, quantity }) } });
}

/** @type {(game: Game, ended: NonNullable<GameEvent["tradeEnded"]>) => void} */
export function tellOfEnding({ content, tell }, { name, reason, gave, received }) {
  const [given, got] = [gave, received].map((stacks) => listOf(stacks, content) || "nothing");
  if (reason === "completed") tell(`You gave ${name} ${given}, and received ${got}.`, "good");
  else tell(`The trade with ${name} ${ENDINGS[reason] ?? "ended"}. Nothing changed hands.`, "error");
}

/** @type {(game: Game, stacks: Stack[]) => string} */
function worthOf({ content }, stacks) {
  const worth = stacks.reduce(
    (sum, { item, quantity }) => sum + (content.item(item).value ?? 0) * quantity,
    0,
  );
  return `Value ${worth.toLocaleString("en")} gp`;
}

/**
 * In words and whole numbers, since two icons can look alike.
 * @type {(game: Game, stacks: Stack[]) => HTMLElement}
 */
const inWords = (game, stacks) =>
  stacks.length
    ? el(
        "ul",
        {},
        stacks.map((stack) => el("li", {}, listOf([stack], game.content))),
      )
    : el("b", { class: "error" }, "Nothing");

/** @type {(game: Game, self: Self, trade: NonNullable<Game["trade"]>) => import("./windows.js").Screen} */
export function tradeScreen(game, self, trade) {
  const { revision, own, other, unsettled } = trade;
  const confirming = trade.phase === "TRADE_PHASE_CONFIRM";
  const takeBack = (/** @type {Stack} */ { item }) => ({
    name: "Take back",
    run: () => changeOffer(game, self, item, -game.amount),
  });
  const side = (/** @type {Trader} */ trader) => {
    const isOwn = trader === own;
    return el(
      "div",
      { class: isOwn ? "stake own" : `stake other${unsettled ? " changed" : ""}` },
      el("h3", {}, isOwn ? "You give" : `${other.name} gives`),
      confirming
        ? inWords(game, trader.items)
        : [
            shelf(game, trader.items, isOwn ? takeBack : () => undefined, "Nothing"),
            el("small", {}, listOf(trader.items, game.content)),
          ],
      el("small", { class: "worth" }, worthOf(game, trader.items)),
    );
  };
  const status = unsettled
    ? `${other.name} has just changed the offer. Look again.`
    : own.accepted
      ? `Waiting for ${other.name}…`
      : other.accepted && `${other.name} has ${confirming ? "confirmed" : "accepted"}.`;
  const decline = () => game.send({ declineTrade: {} });
  return {
    title: `${confirming ? "Confirm the trade" : "Trade"} with ${other.name}`,
    state: trade,
    close: decline,
    build: () => [
      el("div", { class: "pairs" }, side(own), side(other)),
      other.withdrawn.length > 0 &&
        el(
          "p",
          { class: "withdrawn", role: "alert" },
          `${other.name} has taken back `,
          el("b", {}, listOf(other.withdrawn, game.content)),
          " since offering it.",
        ),
      confirming
        ? el("p", {}, "Once both confirm, there is no going back.")
        : el("small", {}, "Choose items in your inventory to offer them."),
      !confirming && amounts(game),
      el(
        "div",
        { class: "row" },
        button(confirming ? "Confirm" : "Accept", () => game.send({ acceptTrade: { revision } }), {
          class: "primary",
          disabled: unsettled,
          "aria-pressed": own.accepted,
          "data-key": "accept",
        }),
        button("Decline", decline, { "data-key": "decline" }),
        el("span", { class: unsettled ? "error" : "good", role: "status" }, status),
      ),
    ],
  };
}
