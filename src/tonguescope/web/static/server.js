// Talking to the server, and the words that it gives.

const given = new URLSearchParams(location.hash.slice(1));
export const token = given.get("token");
export const language = given.get("lang") ?? localStorage.language ?? (navigator.language.startsWith("zh") ? "zh" : "en");
document.documentElement.lang = language === "zh" ? "zh-Hans" : "en";

export const words = await (await fetch(`/words?lang=${language}`)).json();
export const say = (key, parts) => words[key].replace(/\{(\w+)[^}]*\}/g, (_, name) => parts[name]);
export const dateOf = (time, withTime = true) =>
  new Date(time).toLocaleString(language === "zh" ? "zh-CN" : "en-GB", { dateStyle: "medium", timeStyle: withTime ? "short" : undefined });

export class Refusal extends Error {
  constructor(status, detail, message) {
    super(message ?? { 0: words.offline, 404: words.gone, 423: words.locked }[status] ?? words.failed);
    this.status = status;
    this.detail = [0, 404, 423].includes(status) ? "" : detail;
  }
}

// `refused` says, in the user's language, what it means if the server rejects the input.
export async function api(method, path, { json, photo, body, query, refused } = {}) {
  const headers = json ? { "content-type": "application/json" } : {};
  if (json) body = JSON.stringify(json);
  if (photo) (body = new FormData()).append("photo", photo, "photo");
  const response = await fetch(`/api${path}?${new URLSearchParams({ lang: language, ...query })}`, { method, headers, body }).catch(() => {
    throw new Refusal(0);
  });
  const answer = await response.json().catch(() => null);
  if (response.ok) return answer;
  throw new Refusal(response.status, answer?.detail, [403, 413, 422].includes(response.status) ? refused : undefined);
}
