// Telling the user what is happening, above all what is not saved.
import { Button } from "./controls.js";
import { discard, edits, isRefused, resend } from "./outbox.js";
import { redraw } from "./page.js";
import { refresh } from "./server.js";
import { html, useLayoutEffect, useRef } from "./vendor/preact.js";
import { fieldName, say, words } from "./words.js";

const [BRIEF_MS, LONG_MS] = [3000, 12_000];
let shown, fading;
const frames = { print: null, download: null };

export function toast(message, { error = false, undo } = {}) {
  shown = message && { message, error, undo };
  clearTimeout(fading);
  if (message) fading = setTimeout(toast, error || undo ? LONG_MS : BRIEF_MS);
  redraw();
}

export function Toast() {
  const element = useRef();
  // As a popover it stands above an open dialog.
  useLayoutEffect(() => {
    element.current.togglePopover?.(false);
    element.current.togglePopover?.(Boolean(shown));
  }, [shown]);
  const undo = () => shown.undo().then(() => (toast(), refresh()));
  return html`
    <div id="toast" role="status" popover="manual" ref=${element}>
      ${shown && html`<div class=${shown.error ? "error" : ""}>${shown.message}${shown.undo && html`<${Button} onClick=${undo}>${words.undo}<//>`}</div>`}
    </div>`;
}

// Loads an address in a hidden frame, to print it or to save it. An error comes as JSON, and is shown.
export function openFrame(kind, url) {
  frames[kind] = url && { url };
  redraw();
}

export function Frames() {
  const loaded = (kind) => ({ target: { contentDocument: page, contentWindow } }) => {
    if (page?.URL === "about:blank") return;
    if (kind === "print" && page?.contentType === "text/html") return contentWindow.print();
    toast(page ? (/"detail":"(.*?)","code"/.exec(page.body.textContent)?.[1] ?? words.failed) : words.offline, { error: true });
  };
  return Object.entries(frames).map(([kind, frame]) =>
    frame && html`<iframe key=${frame} src=${frame.url} title=${words.title} tabindex="-1" aria-hidden="true" onLoad=${loaded(kind)} />`);
}

export function clearNotices() {
  Object.keys(frames).forEach((kind) => openFrame(kind, null));
  toast();
}

function Refused({ edit }) {
  const { owner, field, value, error, theirs } = edit;
  const other = theirs?.fields[field];
  const [isText, isGrade] = [["note", "line", "name", "number"].includes(field), field.startsWith("grades.")];
  const theirWord = isGrade ? theirs?.rows.find((row) => field === `grades.${row.key}`)?.seen : isText && other;
  const keep = (changes) => () => resend(edit, { revision: theirs?.revision ?? edit.revision, ...changes });
  return html`
    <div class="bar">
      <p>
        <b>${[owner, fieldName(field)].filter(Boolean).join(" · ")}${words.colon}</b>${error.message}
        ${theirWord && html`<small>${say("theirs", { value: theirWord })}</small>`}
        ${isText && !theirs && html`<small>${value}</small>`}
      </p>
      <div class="actions">
        <${Button} onClick=${keep()}>${theirs ? words.keep_mine : words.retry}<//>
        ${field === "note" && other && html`<${Button} onClick=${keep({ value: `${other}\n${value}` })}>${words.keep_both}<//>`}
        <${Button} onClick=${() => discard(edit)}>${words.discard_edit}<//>
      </div>
    </div>`;
}

export function Unsaved() {
  const failed = [...edits.values()].filter((edit) => edit.error);
  const passing = failed.find((edit) => !isRefused(edit));
  return failed.length > 0 && html`
    <div class="unsaved" role="alert">
      <h2>${words.unsaved}</h2>
      ${passing && html`<p>${passing.error.message} ${words.will_retry}</p>`}
      ${failed.filter(isRefused).map((edit) => html`<${Refused} edit=${edit} />`)}
    </div>`;
}

export function SavingState({ waiting }) {
  const state = waiting.some((edit) => edit.error) ? "unsaved" : waiting.length ? "saving" : "stored";
  return html`<span class="state ${state === "unsaved" ? "badge" : "soft"}" role="status">${words[state]}</span>`;
}
