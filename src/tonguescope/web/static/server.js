// Talking to the server.
import { useEffect, useLayoutEffect, useState } from "./vendor/preact.js";
import { words } from "./words.js";

const LONGEST_WAIT_MS = 20_000;

// "refresh" reloads what is on the screen, "saved" brings an edited record, and "locked" clears the page.
export const news = new EventTarget();
export const announce = (type, detail) => news.dispatchEvent(new CustomEvent(type, { detail }));
export const refresh = () => announce("refresh");

// The status is 0 if there was no answer.
export class Refusal extends Error {
  constructor(status, answer) {
    super(status ? (answer?.detail ?? words.failed) : words.offline);
    Object.assign(this, { status, code: answer?.code });
  }
}

export function urlOf(path, query = {}) {
  const filled = Object.entries({ lang: words.language, ...query }).filter(([, value]) => value != null);
  return `/api${path}?${new URLSearchParams(filled)}`;
}

export const PHOTO_FILES = "image/*,.heic,.heif";
export const fileSource = (file) => ({ source: "file", modified: new Date(file.lastModified).toISOString() });

export function upload(files, name = "photo") {
  const body = new FormData();
  for (const file of [files].flat()) body.append(name, file, file.name ?? name);
  return body;
}

// A request that is `impatient` is given up on if the server hangs, so it must be safe to send again.
export async function api(method, path, { json, body, query, headers = {}, impatient } = {}) {
  if (json) [body, headers] = [JSON.stringify(json), { "content-type": "application/json" }];
  const waiting = new AbortController();
  const timer = impatient && setTimeout(() => waiting.abort(), LONGEST_WAIT_MS);
  let response, answer;
  try {
    response = await fetch(urlOf(path, query), { method, headers, body, signal: waiting.signal });
    const text = await response.text();
    answer = response.headers.get("content-type")?.includes("json") && text ? JSON.parse(text) : null;
  } catch {
    throw new Refusal(0);
  } finally {
    clearTimeout(timer);
  }
  if (response.status === 423) announce("locked");
  if (!response.ok) throw new Refusal(response.status, answer);
  return answer;
}

export function useListener(target, type, listener) {
  useLayoutEffect(() => {
    target.addEventListener(type, listener);
    return () => target.removeEventListener(type, listener);
  });
}

export const useSaved = (path, listener) => useListener(news, "saved", ({ detail }) => detail.path === path && listener(detail.record));

// What the server has at a path. It stays on the screen while it is loaded again. With no path, there is nothing.
export function useLoaded(path, query) {
  const [loaded, setLoaded] = useState({});
  const [round, setRound] = useState(0);
  // An answer that was overtaken by an edit must not undo it on the screen.
  const accept = (data) => setLoaded((old) => (old.path === path && old.data?.revision > data.revision ? old : { path, data }));
  useListener(news, "refresh", () => setRound((count) => count + 1));
  useSaved(path, accept);
  useEffect(() => {
    let wanted = Boolean(path);
    const fail = (error) => setLoaded((old) => (old.path === path && old.data && !error.status ? old : { path, error }));
    if (path) api("GET", path, { query }).then((data) => wanted && accept(data), (error) => wanted && fail(error));
    return () => (wanted = false);
  }, [path, JSON.stringify(query), round, words.language]);
  return loaded.path === path ? loaded : {};
}
