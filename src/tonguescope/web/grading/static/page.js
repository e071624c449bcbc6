// The server's words and routes, and building elements. A string only ever becomes text, never markup.

let language = new URLSearchParams(location.search).get("lang");
let offline = "";

export async function ask(path, query = {}, options = {}) {
  const search = new URLSearchParams({ ...(language && { lang: language }), ...query });
  const response = await fetch(`/grading/${path}?${search}`, options).catch(() => {
    throw new Error(offline);
  });
  if (!response.ok) throw new Error((await response.json().catch(() => ({}))).detail ?? offline);
  return response;
}

export const setup = await (await ask("setup")).json();
export const words = setup.words;
language = setup.language;
offline = words.offline;

export const say = (key, parts) => words[key].replace(/\{(\w+)\}/g, (_, name) => parts[name]);

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export function h(tag, properties = {}, ...children) {
  return fill(Object.assign(document.createElement(tag), properties), children);
}
