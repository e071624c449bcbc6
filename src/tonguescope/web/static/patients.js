// Finding and adding patients.
import { button, dialog, field, form, h, put } from "./dom.js";
import { api, dateOf, say, words } from "./server.js";

export function patientForm(title, patient, save) {
  const input = (name, attributes) => field(words[name], h("input", { name, value: patient[name], autocomplete: "off", ...attributes }));
  const submit = async (details) => {
    await save(details);
    box.close();
  };
  const box = dialog(title, form(submit,
    input("name", { required: true, maxlength: 100, pattern: ".*\\S.*" }),
    input("number", { maxlength: 50 }),
    field(words.note, Object.assign(h("textarea", { name: "note", rows: 3, maxlength: 5000 }), { value: patient.note ?? "" })),
    h("div", { class: "actions" }, button(words.cancel, () => box.close()), h("button", { class: "primary" }, words.save))));
}

export async function patientFinder(choose) {
  const list = h("div", { class: "people" });
  const search = h("input", { type: "search", placeholder: words.search, "aria-label": words.search, autofocus: true, autocomplete: "off", oninput: () => load([]) });
  const entry = (patient) =>
    button([h("b", {}, patient.name), h("span", {}, patient.number), h("small", {}, say("added", { date: dateOf(patient.added, false) }))], () => choose(patient), "person");

  async function load(shown) {
    const q = search.value;
    const { patients, more } = await api("GET", "/patients", { query: { q, skip: shown.length } });
    if (q !== search.value) return;
    const all = [...shown, ...patients];
    put(list, all.length ? all.map(entry) : h("p", { class: "empty" }, q ? words.no_match : words.no_patients), more && button(words.show_more, () => load(all), "quiet"));
  }

  const add = () => patientForm(words.new_patient, { name: search.value }, async (json) => choose(await api("POST", "/patients", { json })));
  await load([]);
  return [h("div", { class: "finder" }, search, button(words.new_patient, add, "primary")), list];
}

export const patientsScreen = async () => [
  h("h1", {}, words.patients),
  h("section", { class: "card" }, await patientFinder((patient) => (location.hash = `/patient/${patient.id}`))),
];
