// Telling the user what is happening.
import { button, dialog, h, put } from "./dom.js";
import { words } from "./server.js";

let fading;

export function toast(message, detail = "", kind = "") {
  const box = put(document.querySelector("#toast"), h("div", { class: kind }, h("b", {}, message), detail && h("small", {}, detail)));
  clearTimeout(fading);
  fading = setTimeout(() => put(box), kind ? 9000 : 3000);
}

export const waiting = (message) => h("div", { class: "empty", role: "status" }, h("i", { class: "spinner" }), message);

export function confirmDeletion(question, action) {
  const remove = async () => {
    box.close();
    await action();
  };
  const box = dialog(question, h("div", { class: "actions" }, button(words.cancel, () => box.close()), button(words.delete, remove, "danger")));
}

export const refresh = () => dispatchEvent(new HashChangeEvent("hashchange"));
