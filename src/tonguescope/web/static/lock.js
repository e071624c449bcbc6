// Whether this browser may see the records. A lock anywhere, or the end of a session, clears every tab.
import { Field, Form, useFocus } from "./controls.js";
import { places } from "./navigation.js";
import { clearNotices } from "./notices.js";
import { edits, retry } from "./outbox.js";
import { redraw } from "./page.js";
import { endPairing } from "./pairing.js";
import { api, news, refresh } from "./server.js";
import { html } from "./vendor/preact.js";
import { words } from "./words.js";

const POLL_MS = 1000;
const tabs = new BroadcastChannel("lock");
// `error` is why the server cannot be asked. `owed` is a lock that the server has yet to hear of.
export const session = { known: false, open: false, hasPassword: false, notices: [], until: Infinity, error: null, owed: false };
let [asked, changing] = [0, false];

function clear() {
  asked += 1;
  session.open = false;
  places.clear();
  clearNotices();
  endPairing();
}

async function check() {
  if (session.open && session.hasPassword && Date.now() > session.until) clear();
  const [turn, wasAway] = [++asked, session.error];
  try {
    if (session.owed) await api("DELETE", "/session", { impatient: true });
    session.owed = false;
    const { remaining, ...state } = await api("GET", "/state", { impatient: true });
    if (turn !== asked) return;
    const before = JSON.stringify({ ...session, until: 0 });
    if (session.open && !remaining) clear();
    Object.assign(session, state, { known: true, open: remaining > 0, until: Date.now() + 1000 * remaining, error: null });
    if (session.open) retry();
    if (wasAway) refresh();
    if (before !== JSON.stringify({ ...session, until: 0 })) redraw();
  } catch (error) {
    session.error = error;
    redraw();
  }
}

export function lock() {
  session.owed = true;
  clear();
  return check().then(() => tabs.postMessage("lock"));
}

// A new password ends this session and begins another, and a check between the two would take that for a lock.
export async function changePassword(old, chosen) {
  [changing, asked] = [true, asked + 1];
  await api("PUT", "/password", { json: { old, new: chosen } }).finally(() => (changing = false));
  await check();
}

export async function watch() {
  if (!changing) await check();
  setTimeout(watch, POLL_MS);
}

export const LockScreen = () => html`
  <section class="card narrow">
    <h1>${words.locked}</h1>
    ${edits.size > 0 && html`<p class="problems" role="alert">${words.unsaved_while_locked}</p>`}
    <${Form} onSubmit=${(json) => api("POST", "/session", { json }).then(() => ((session.owed = false), check()))}>
      <${Field} label=${words.password}><input name="password" type="password" ref=${useFocus()} autocomplete="current-password" /><//>
      <button class="primary">${words.unlock}</button>
    <//>
  </section>`;

tabs.onmessage = clear;
news.addEventListener("locked", clear);
// A hidden tab's timers are slowed, and its records may have been edited elsewhere.
document.addEventListener("visibilitychange", () => document.hidden || check().then(refresh));
