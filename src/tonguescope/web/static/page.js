// Drawing the page. Strings only ever become text, so a name or a note cannot become markup.
import { html, render } from "./vendor/preact.js";

// What is newest among the things that the page needs. Without them, the notice about old browsers stays.
export const supported = Boolean(window.HTMLDialogElement && window.BroadcastChannel && [].at && Object.hasOwn);
if (supported) document.getElementById("old-browser")?.remove();

let Root;
let due = false;

// For state that lives outside the components.
export function redraw() {
  if (due || !Root) return;
  due = true;
  queueMicrotask(() => {
    due = false;
    render(html`<${Root} />`, document.body);
  });
}

export function start(component) {
  if (supported) Root = component;
  redraw();
}
