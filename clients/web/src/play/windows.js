// The one window over the world: a bank, store, dialogue, grave, trade or challenge.
import { button, byId, controlsOf, el, show } from "../ui/dom.js";
import { itemIcon } from "../ui/icons.js";
import { listOf } from "../ui/words.js";
import { destinationOf } from "./actions.js";
import { challengeScreen } from "./challenge.js";
import { ALL, amounts, shelf } from "./slots.js";
import { tradeScreen } from "./trade.js";

/** @typedef {{title: string, state: unknown, build: () => import("../ui/dom.js").Child[], close?: () => void}} Screen */

/** @type {(game: Game, bank: NonNullable<Session["bank"]>) => Screen} */
const bankScreen = (game, bank) => ({
  title: "Bank",
  state: bank,
  build: () => [
    shelf(
      game,
      bank.items,
      ({ item, quantity }) => ({
        name: "Withdraw",
        run: () =>
          game.send({
            withdraw: { item, quantity: game.amount === ALL ? 0 : Math.min(game.amount, quantity) },
          }),
      }),
      "Your bank is empty.",
    ),
    el(
      "small",
      {},
      `${bank.items.length} of ${bank.capacity} slots. Choose items in your inventory to deposit them.`,
    ),
    el(
      "div",
      { class: "row" },
      amounts(game),
      button("Deposit everything", () => game.send({ deposit: {} })),
    ),
  ],
});

/** @type {(game: Game, store: NonNullable<Session["store"]>) => Screen} */
function storeScreen(game, store) {
  const ware = (/** @type {Offer} */ { item, price, stock }) => {
    const definition = game.content.item(item);
    // "All" of an endless stock would be all of one's coins.
    const wanted = () => (stock > 0 ? Math.min(game.amount, stock) : game.amount === ALL ? 1 : game.amount);
    const terms = `${price.toLocaleString("en")} gp${stock < 0 ? "" : ` · ${stock} left`}`;
    const face = [
      itemIcon(definition, game.content),
      el("span", {}, definition.name, el("small", {}, terms)),
    ];
    return button(face, () => game.send({ buy: { item, quantity: wanted() } }), {
      class: "ware",
      "aria-label": `Buy ${definition.name}, ${terms}`,
      "data-key": item,
    });
  };
  const buys = store.buybackPercent
    ? `Choose items in your inventory to sell them, at ${store.buybackPercent}% of their value.`
    : "This store buys nothing.";
  return {
    title: store.name,
    state: store,
    build: () => [
      el("div", { class: "wares" }, store.offers.map(ware)),
      el("small", {}, buys),
      amounts(game),
    ],
  };
}

/**
 * What a response would do, or why it cannot be chosen.
 * @type {(game: Game, terms: ResponseTerms) => HTMLElement}
 */
function termsOf(game, { gives, takes, teleport, once, refusal }) {
  const sentences = [
    takes.length > 0 && `You give ${listOf(takes, game.content)}.`,
    gives.length > 0 && `You get ${listOf(gives, game.content)}.`,
    teleport && `Takes you ${destinationOf(game, teleport)}.`,
    refusal ? refusal.message : once && "Only once.",
  ];
  return el("small", { class: "terms" }, sentences.filter(Boolean).join(" "));
}

/** @type {(game: Game, dialogue: NonNullable<Session["dialogue"]>) => Screen} */
const dialogueScreen = (game, dialogue) => ({
  title: dialogue.speaker,
  state: dialogue,
  build: () => [
    el("p", { class: "speech" }, dialogue.text),
    ...dialogue.responses.map((text, response) => {
      const terms = dialogue.terms.find((each) => each.response === response);
      return button([text, terms && termsOf(game, terms)], () => game.send({ choose: { response } }), {
        class: "response",
        disabled: Boolean(terms?.refusal),
      });
    }),
  ],
});

/** @type {(game: Game, grave: NonNullable<Game["grave"]>) => Screen} */
const graveScreen = (game, { corpseId: target, items }) => ({
  title: "Your grave",
  state: [target, items],
  build: () => [
    shelf(
      game,
      items,
      ({ item }) => ({ name: "Take", run: () => game.send({ loot: { target, item } }) }),
      "It is empty.",
    ),
    button("Take everything", () => game.send({ loot: { target } }), { class: "primary" }),
  ],
  close() {
    game.grave = undefined;
    game.refresh();
  },
});

/** @type {(game: Game, self: Self) => Screen | undefined} */
function currentScreen(game, self) {
  const { bank, store, dialogue } = self.session ?? {};
  const session =
    (bank && bankScreen(game, bank)) ??
    (store && storeScreen(game, store)) ??
    (dialogue && dialogueScreen(game, dialogue));
  if (game.duel) return challengeScreen(game, self, game.duel);
  if (game.trade) return tradeScreen(game, self, game.trade);
  if (session) return { ...session, close: () => game.send({ closeSession: {} }) };
  return game.grave && graveScreen(game, game.grave);
}

/**
 * Each new refusal builds the window again, which undoes what the player had changed in it.
 * @type {(game: Game, self: Self, refusals: number) => void}
 */
export function showWindow(game, self, refusals) {
  const [element, screen] = [byId("window"), currentScreen(game, self)];
  if (!screen && element.contains(document.activeElement)) game.stage.canvas.focus();
  const opened = screen && element.hidden;
  element.hidden = !screen;
  if (!screen) {
    show(element, undefined, () => []);
    return;
  }
  const scrolled = element.querySelector(".wares, .shelf")?.scrollTop ?? 0;
  element.ariaLabel = screen.title;
  element.onkeydown = (event) => void (event.key === "Escape" && screen.close?.());
  const built = show(element, [screen.title, screen.state, game.content.version, refusals], () => [
    el(
      "header",
      {},
      el("h2", {}, screen.title),
      screen.close && button("✕", screen.close, { class: "close", "aria-label": "Close" }),
    ),
    ...screen.build(),
  ]);
  if (built && !opened) element.querySelector(".wares, .shelf")?.scrollTo(0, scrolled);
  if (opened) controlsOf(element)[0]?.focus({ preventScroll: true });
}
