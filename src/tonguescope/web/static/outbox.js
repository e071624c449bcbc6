// Edits wait here until the server has them. One that fails is kept, shown, and sent again.
import { redraw } from "./page.js";
import { announce, api } from "./server.js";

const TYPING_PAUSE_MS = 500;
const editor = crypto.getRandomValues(new Uint32Array(2)).join("-");

// Each is { path, field, value, revision, owner }, with an `error` once it has failed.
export const edits = new Map();
const keyOf = (path, field) => `${path} ${field}`;
// These need the user's word. Any other failure passes by itself: the server is down, locked or busy.
export const isRefused = ({ error }) => [404, 409, 413, 422].includes(error?.status);

let sending, pause;

async function sendAll() {
  for (let edit; (edit = [...edits.values()].find((one) => !isRefused(one))); redraw()) {
    const { path, field, value, revision } = edit;
    try {
      const record = await api("PATCH", path, { json: { changes: { [field]: value }, revision, editor }, impatient: true });
      edit.error = null;
      if (edit.value === value) edits.delete(keyOf(path, field));
      announce("saved", { path, record });
    } catch (error) {
      if (error.status === 409) edit.theirs = await api("GET", path).catch(() => null);
      if (edit.theirs) announce("saved", { path, record: edit.theirs });
      if (!isRefused({ error })) {
        edits.forEach((one) => isRefused(one) || (one.error = error));
        return redraw();
      }
      if (edit.value === value) edit.error = error;
    }
  }
}

// One at a time and in order, so that a refusal costs no other edit.
export function send() {
  clearTimeout(pause);
  return (sending ??= sendAll().finally(() => (sending = null)));
}

export const retry = () => [...edits.values()].some((edit) => edit.error && !isRefused(edit)) && send();

export const editsOf = (path) => [...edits.values()].filter((edit) => edit.path === path);

// Whether the server has every edit of a record, once all have been tried.
export async function isSaved(path) {
  await send();
  return !editsOf(path).length;
}

export function resend(edit, changes = {}) {
  Object.assign(edit, { error: null, theirs: null }, changes);
  redraw();
  send();
}

export function discard(...unwanted) {
  unwanted.forEach(({ path, field }) => edits.delete(keyOf(path, field)));
  redraw();
}

// A record's fields, as they will be once its edits are saved. `owner` names it in a warning.
export function editable(path, record, owner = "") {
  const waiting = (field) => edits.get(keyOf(path, field));
  function set(changes, delay = 0) {
    for (const [field, value] of Object.entries(changes)) {
      // The revision stays the one on which the user began, or another window's edit would be written over.
      const edit = waiting(field) ?? { path, field, revision: record.revision, owner };
      if (isRefused(edit) && edit.error.status !== 409) edit.error = null;
      edits.set(keyOf(path, field), Object.assign(edit, { value }));
    }
    clearTimeout(pause);
    pause = setTimeout(send, delay);
    redraw();
  }
  return {
    get: (field) => (waiting(field) ? waiting(field).value : record.fields[field]),
    waiting,
    set,
    type: (changes) => set(changes, TYPING_PAUSE_MS),
  };
}
