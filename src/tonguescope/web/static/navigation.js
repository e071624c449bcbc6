// Which screen is shown, the place on each, and a warning before anything unsaved is left.
import { edits } from "./outbox.js";
import { redraw } from "./page.js";
import { useLayoutEffect, useState } from "./vendor/preact.js";
import { words } from "./words.js";

function parse(hash) {
  const [path, query] = hash.split("?");
  const [, screen, ...ids] = path.split("/");
  const parameters = Object.entries(Object.fromEntries(new URLSearchParams(query))).map(([name, value]) => [name, encodeURIComponent(value)]);
  return { ...Object.fromEntries(parameters), hash, path, screen: screen || "capture", ids: ids.map(encodeURIComponent) };
}

export let route = parse(location.hash);
// In memory and not in the history, so that a lock forgets them.
export const places = new Map();
const guards = new Set();
let permitted;

export function link(path, parameters = {}) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value)).toString();
  return `#${path}${query && "?"}${query}`;
}

// With no warning. `replace` is for leaving a screen that cannot be returned to.
export function go(hash, replace = false) {
  permitted = hash;
  location[replace ? "replace" : "assign"](hash);
}

const placeHere = () => places.get(route.path) ?? places.set(route.path, {}).get(route.path);

// State that is there again when the user comes back to this screen.
export function usePlace(name, first) {
  const place = placeHere();
  const [value, setValue] = useState(place[name] ?? first);
  return [value, (changed) => setValue((place[name] = changed))];
}

// Scrolls to where the user was, once the screen has its content.
export function useScrollBack(ready) {
  useLayoutEffect(() => void (ready && scrollTo(0, placeHere().scroll ?? 0)), [Boolean(ready)]);
}

// `loses` says whether going to a route would lose something. With no route, the page itself is being left.
export function useGuard(loses) {
  useLayoutEffect(() => {
    guards.add(loses);
    return () => guards.delete(loses);
  });
}

export const hasUnsaved = () => edits.size > 0 || [...guards].some((loses) => loses({ ids: [] }));

history.scrollRestoration = "manual";
addEventListener("beforeunload", (event) => hasUnsaved() && (event.preventDefault(), (event.returnValue = true)));
addEventListener("hashchange", () => {
  const next = parse(location.hash);
  if (next.hash !== permitted && [...guards].some((loses) => loses(next)) && !confirm(words.leave_unsaved)) {
    return history.pushState(null, "", route.hash || "#");
  }
  placeHere().scroll = scrollY;
  if (next.path !== route.path) scrollTo(0, 0);
  [route, permitted] = [next, null];
  redraw();
});
