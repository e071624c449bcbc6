// The words that the server gives, in the user's language.

export const given = new URLSearchParams(location.hash.slice(1));
export const words = {};

export async function loadWords(tag = given.get("lang") ?? localStorage.language ?? navigator.language) {
  Object.assign(words, await (await fetch(`/words?lang=${encodeURIComponent(tag)}`)).json());
  document.documentElement.lang = words.htmlLang;
}

export const say = (key, parts) => words[key].replace(/\{(\w+)[^}]*\}/g, (_, name) => parts[name]);

export function dateOf(time, withTime = true) {
  // A date alone would be taken for midnight in London.
  const moment = new Date(/^[\d-]{10}$/.test(time) ? `${time}T12:00` : time);
  return moment.toLocaleString(words.language === "en" ? "en-GB" : words.htmlLang, { dateStyle: "medium", timeStyle: withTime ? "short" : undefined });
}

// What tells a patient from a namesake.
export const particulars = ({ fields: { number, sex }, age }) =>
  [sex && words[sex], age != null && say("aged", { age }), number && say("numbered", { number })].filter(Boolean).join(" · ");

// The name of a field, from its path in a record.
export function fieldName(path) {
  const [first, second, third] = path.split(".");
  if (first === "grades") return words.findings[second] ?? second;
  const others = { chosen: "photos", profile: "calibration", for_patient: "patient_version", last_visit: "with_last_visit" };
  const key = first === "shots" ? third : first;
  return words[others[key] ?? key] ?? key;
}
