// Building elements. Strings only ever become text nodes, so a name or a note cannot become markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return put(element, children);
}

export function put(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export const h = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const button = (label, onclick, kind = "") => h("button", { type: "button", class: kind, onclick }, label);

export const field = (label, input) => h("label", { class: "field" }, h("span", {}, label), input);

export const tick = (label, checked, onchange, attributes = {}) =>
  h("label", { class: "tick" }, h("input", { type: "checkbox", checked, onchange: (event) => onchange(event.target.checked), ...attributes }), label);

export const dot = (color) => h("i", { class: "dot", style: `background:${color}` });

export const table = (headings, rows) =>
  h("table", {}, h("thead", {}, h("tr", {}, headings.map((heading) => h("th", { scope: "col" }, heading)))), h("tbody", {}, rows));

export function filePicker(label, onfile, { kind = "", ...attributes } = {}) {
  const input = h("input", { type: "file", hidden: true, ...attributes });
  input.onchange = () => {
    const [file] = input.files;
    input.value = "";
    if (file) onfile(file);
  };
  return [button(label, () => input.click(), kind), input];
}

export function form(onsubmit, ...children) {
  const element = h("form", {}, children);
  let busy = false;
  element.onsubmit = async (event) => {
    event.preventDefault();
    if (busy) return;
    busy = true;
    try {
      await onsubmit(Object.fromEntries(new FormData(element)));
    } finally {
      busy = false;
    }
  };
  return element;
}

export function dialog(title, ...children) {
  const element = h("dialog", { "aria-label": title, onclose: () => element.remove() }, h("h2", {}, title), children);
  document.body.append(element);
  element.showModal();
  return element;
}
