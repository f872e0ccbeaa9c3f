// The console's list of bans and mutes, and its form for banning an address.
import { button, byId, fill, show, table } from "../ui/dom.js";
import { actionForm, field, perform, reasonAndTerm } from "./actions.js";
import { playerLink, timeOf } from "./boards.js";

/** @typedef {{reason: string, until: string}} Term */

/** @param {import("./boards.js").Desk} desk */
export function prepareBans({ operator }) {
  const fields = [field("address", "Address"), ...reasonAndTerm()];
  fill(
    byId("ban-actions"),
    actionForm(byId("ban-outcome"), fields, {
      "Ban address": (values) =>
        operator.post("ban-address", values).then(() => `${values.address} is banned.`),
    }),
  );
}

/** @param {import("./boards.js").Desk} desk */
export async function showBans(desk) {
  /** @type {{banned: (Term & {name: string})[], muted: (Term & {name: string})[], addresses: (Term & {address: string})[]}} */
  const bans = await desk.operator.get("bans");
  /** @type {(kind: string, who: HTMLElement | string, term: Term, route: string, subject: object) => (HTMLElement | string)[]} */
  const row = (kind, who, { reason, until }, route, subject) => [
    kind,
    who,
    until ? timeOf(until) : "For good",
    reason,
    button(
      "Lift",
      () =>
        perform(byId("ban-outcome"), () =>
          desk.operator.post(route, { ...subject, lift: true }).then(() => "Lifted."),
        ),
      { class: "link", disabled: desk.operator.readOnly },
    ),
  ];
  show(byId("bans"), bans, () =>
    table(
      ["Kind", "Who", "Until", "Reason", ""],
      [
        ...bans.addresses.map((each) =>
          row("Address", each.address, each, "ban-address", { address: each.address }),
        ),
        ...bans.banned.map((each) =>
          row("Ban", playerLink(desk, each.name), each, "ban", { name: each.name }),
        ),
        ...bans.muted.map((each) =>
          row("Mute", playerLink(desk, each.name), each, "mute", { name: each.name }),
        ),
      ],
      "Nobody is banned or muted.",
    ),
  );
}
