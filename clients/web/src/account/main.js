// The account page: a player changes the password, saves what is stored, or erases the account.
import { ApiError, get, messageOf, post } from "../net/api.js";
import { loadGameName } from "../ui/brand.js";
import { byId, fill, inputById } from "../ui/dom.js";
import { saveExport } from "../ui/export.js";
import { leave, newPasswordField, remember, signIn, typedTwice } from "../ui/login.js";

loadGameName();
let token = await signIn();

/** Shows in the form how its action went. @type {(id: string, act: () => Promise<string>) => void} */
function onSubmit(id, act) {
  const form = /** @type {HTMLFormElement} */ (byId(id));
  const outcome = byId(`${id}-outcome`);
  form.onsubmit = async (event) => {
    event.preventDefault();
    form.inert = true;
    Object.assign(outcome, { className: "", textContent: "Working…" });
    try {
      Object.assign(outcome, { textContent: await act(), className: "good" });
      form.reset();
    } catch (error) {
      Object.assign(outcome, { className: "error", textContent: messageOf(error) });
      if (error instanceof ApiError && error.code === "bad_token") leave(error);
    }
    form.inert = false;
    event.submitter?.focus();
  };
}

onSubmit("change", async () => {
  const passwords = { password: inputById("old").value, newPassword: typedTwice("chosen") };
  ({ token } = await post("/v1/account/password", passwords, token));
  remember(token);
  byId("link-field").hidden = true;
  byId("assistant-outcome").textContent = "";
  return "Your password is changed, and you are logged out everywhere else.";
});

onSubmit("assistant", async () => {
  const world = inputById("with-world").checked;
  const { key, seconds } = await post("/v1/account/mcp-key", { world }, token);
  inputById("link").defaultValue = `${location.origin}/mcp?key=${key}`;
  byId("link-field").hidden = false;
  const end = new Date(Date.now() + seconds * 1000).toLocaleString();
  return `It plays ${world ? "matches and your character" : "only matches"}, until ${end}. Keep it secret.`;
});
inputById("link").onfocus = () => inputById("link").select();

onSubmit("export", async () => {
  await saveExport((page) => get("/v1/account/export", { page }, token));
  return "The file is among your downloads.";
});

onSubmit("erase", async () => {
  await post("/v1/account/erase", { password: inputById("proof").value }, token);
  leave({ code: "erased", message: "Your account has been erased." });
  return "";
});

/** A token has its account's name between 16 bytes of numbers and 32 of signature. */
const name = atob(token.slice("ts1.".length).replaceAll("-", "+").replaceAll("_", "/")).slice(16, -32);
byId("owner").textContent = name;
inputById("username").defaultValue = name;
fill(
  byId("new-password"),
  newPasswordField("New password", "chosen"),
  newPasswordField("Repeat password", "again"),
);
byId("account").hidden = false;
