/** What the parts of the play page share. */
interface Game {
  content: import("../net/content.js").Content;
  stage: import("../scene/stage.js").Stage;
  /** False while offline. */
  send(command: Command): boolean;
  /** Adds a line to the chat log. A narrow screen also shows it over the world, unless it was said. */
  tell(text: string, kind?: string): void;
  /** Shows the panels again after a choice that the server does not hear of. */
  refresh(): void;
  /** How many a click moves in the bank, a store, a stake or a trade. */
  amount: number;
  duel?: Duel;
  /** The spell last chosen for autocasting, which a switch to magic takes up again. */
  chosenSpell?: string;
  /** The id of the first target, or else of the opponent in a duel; 0 for none. */
  foe(): number;
  /** `unsettled` while the other's offer has only just changed. */
  trade?: Trade & { unsettled: boolean };
  /** The stake or offer as last sent, until the server shows it: a second click in the same tick adds to it. */
  sentOffer?: Stack[];
  /** The open grave. */
  grave?: { corpseId: number; items: Stack[] };
}

type Action = { name: string; run(): void };
