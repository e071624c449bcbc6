// The pieces from which the screens are made.
import { refresh } from "./server.js";
import { html, useLayoutEffect, useRef, useState } from "./vendor/preact.js";
import { words } from "./words.js";

// It takes no second press while its work goes on. It is not disabled then, as that would lose the focus.
export function Button({ onClick, children, ...attributes }) {
  const busy = useRef(false);
  async function press() {
    if (busy.current) return;
    busy.current = true;
    try {
      await onClick();
    } finally {
      busy.current = false;
    }
  }
  return html`<button type="button" ...${attributes} onClick=${press}>${children}</button>`;
}

export const Field = ({ label, children }) => html`<label class="field"><span>${label}</span>${children}</label>`;

export const Tick = ({ onChange, children, type = "checkbox", ...attributes }) =>
  html`<label class="tick"><input type=${type} ...${attributes} onChange=${({ target }) => onChange(target.checked)} />${children}</label>`;

// `options` are pairs of a value and its name.
export const Select = ({ options, value, onChange, ...attributes }) => html`
  <select ...${attributes} value=${value ?? ""} onChange=${({ target }) => onChange(target.value)}>
    ${options.map(([key, name]) => html`<option key=${key} value=${key}>${name}</option>`)}
  </select>`;

// A text field of a record that saves as it is typed.
export const Typed = ({ form, field, as = "input", ...attributes }) =>
  html`<${as} autocomplete="off" ...${attributes} value=${form.get(field) ?? ""} onInput=${({ target }) => form.type({ [field]: target.value })} />`;

export const Dot = ({ color }) => html`<i class="dot" style=${{ background: color }} />`;

export const Table = ({ headings, children }) => html`
  <table><thead><tr>${headings.map((heading) => html`<th scope="col">${heading}</th>`)}</tr></thead><tbody>${children}</tbody></table>`;

export const Waiting = ({ message = words.loading }) => html`<div class="empty" role="status"><i class="spinner" />${message}</div>`;

export const Alert = ({ children }) => children && html`<div class="problems" role="alert">${children}</div>`;

export const Problems = ({ lines }) =>
  lines.length > 0 && html`<${Alert}><b>${words.unusable}</b>${lines.map(([name, advice]) => html`<p><b>${name}</b> ${advice}</p>`)}<//>`;

// In place of a screen whose content has not come.
export const Absent = ({ error }) =>
  error ? html`<div class="empty" role="alert"><h1>${error.message}</h1><${Button} onClick=${refresh}>${words.retry}<//></div>` : html`<${Waiting} />`;

export function FilePicker({ onFile, children, kind, ...attributes }) {
  const input = useRef();
  function pick({ target }) {
    const [file] = target.files;
    target.value = "";
    if (file) onFile(file);
  }
  return html`
    <${Button} class=${kind} onClick=${() => input.current.click()}>${children}<//>
    <input type="file" hidden ref=${input} ...${attributes} onChange=${pick} />`;
}

// A failure shows inside the form, and what was typed stays.
export function Form({ onSubmit, children }) {
  const [error, setError] = useState();
  const busy = useRef(false);
  async function submit(event) {
    event.preventDefault();
    if (busy.current) return;
    const form = event.target;
    busy.current = true;
    setError(null);
    try {
      await onSubmit(Object.fromEntries(new FormData(form)), form);
    } catch (failure) {
      setError(failure);
    }
    busy.current = false;
  }
  return html`<form onSubmit=${submit}><${Alert}>${error?.message}<//>${children}</form>`;
}

export function Dialog({ title, onClose, children }) {
  const element = useRef();
  useLayoutEffect(() => {
    const opener = document.activeElement;
    element.current.showModal();
    return () => queueMicrotask(() => opener.focus({ preventScroll: true }));
  }, []);
  return html`<dialog ref=${element} aria-label=${title} onClose=${onClose}><h2>${title}</h2>${children}</dialog>`;
}

export const Choices = ({ onClose, label, kind = "primary" }) => html`
  <div class="actions"><${Button} onClick=${onClose}>${words.cancel}<//>${label && html`<button class=${kind}>${label}</button>`}</div>`;

export const Confirm = ({ question, label, onYes, onClose, children }) => html`
  <${Dialog} title=${question} onClose=${onClose}>
    <${Form} onSubmit=${async () => (await onYes(), onClose())}>${children}<${Choices} onClose=${onClose} label=${label} kind="danger" /><//>
  <//>`;

// The open dialog, if any, and how to open one. It is given as a function of the way to close it.
export function useDialog() {
  const [open, setOpen] = useState(null);
  return [open && html`<div key=${open}>${open.draw(() => setOpen((now) => (now === open ? null : now)))}</div>`, (draw) => setOpen({ draw })];
}

export function useFocus(when = true) {
  const element = useRef();
  useLayoutEffect(() => void (when && element.current?.focus({ preventScroll: true })), [when]);
  return element;
}
