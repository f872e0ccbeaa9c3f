// The buttons that stand for stacks of items, and the choice of how many a click moves.
import { button, el } from "../ui/dom.js";
import { itemIcon } from "../ui/icons.js";
import { shortCount } from "../ui/words.js";

export const ALL = Number.POSITIVE_INFINITY;

/** @type {(game: Game, stack: Stack, action: Action | undefined, key?: string | number) => HTMLElement} */
export function slot({ content }, { item, quantity }, action, key = item) {
  const definition = content.item(item);
  const title = [action?.name, definition.name, quantity > 1 && `× ${quantity}`].filter(Boolean).join(" ");
  const face = [
    itemIcon(definition, content),
    quantity > 1 && el("span", { class: "count" }, shortCount(quantity)),
  ];
  const attributes = { class: "slot", title, "aria-label": title, "data-key": key };
  return action ? button(face, action.run, attributes) : el("div", { ...attributes, role: "img" }, face);
}

/** @type {(game: Game, stacks: Stack[], actionOf: (stack: Stack) => Action | undefined, ifEmpty: string) => HTMLElement} */
export function shelf(game, stacks, actionOf, ifEmpty) {
  if (!stacks.length) return el("p", { class: "empty" }, ifEmpty);
  return el(
    "div",
    { class: "shelf" },
    stacks.map((stack) => slot(game, stack, actionOf(stack))),
  );
}

/** @type {(stacks: Stack[], item: string) => number} */
export const countOf = (stacks, item) =>
  stacks.reduce((sum, stack) => sum + (stack.item === item ? stack.quantity : 0), 0);

/**
 * A stake or an offer with more of an item, or fewer, as it is about to be sent.
 * @type {(game: Game, self: Self, shown: Stack[], change: Stack) => Stack[]}
 */
export function nextOffer(game, self, shown, { item, quantity: change }) {
  const before = game.sentOffer ?? shown;
  const quantity = Math.min(countOf(before, item) + change, countOf(self.inventory, item));
  game.sentOffer = [
    ...before.filter((stack) => stack.item !== item),
    ...(quantity > 0 ? [{ item, quantity }] : []),
  ];
  return game.sentOffer;
}

/**
 * It changes in place, since a window that was built again would swallow the click that follows typing.
 * @param {Game} game
 */
export function amounts(game) {
  const choices = [1, 5, 10, ALL];
  const choose = (/** @type {number} */ amount) => {
    game.amount = amount;
    for (const [i, each] of buttons.entries()) each.ariaPressed = String(choices[i] === amount);
  };
  const other = el("input", {
    type: "number",
    min: 1,
    placeholder: "Other",
    "aria-label": "Another amount",
    value: choices.includes(game.amount) ? undefined : game.amount,
    input: () => choose(Math.max(1, Math.floor(other.valueAsNumber) || 1)),
  });
  const buttons = choices.map((amount) =>
    button(amount === ALL ? "All" : amount, () => {
      other.value = "";
      choose(amount);
    }),
  );
  choose(game.amount);
  return el("div", { class: "row amounts", role: "group", "aria-label": "Amount" }, buttons, other);
}
