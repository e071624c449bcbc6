// Finding and adding patients.
import { Absent, Button, Choices, Dialog, Field, Form, Select, useDialog, useFocus } from "./controls.js";
import { go, usePlace, useScrollBack } from "./navigation.js";
import { api, useLoaded } from "./server.js";
import { html, useEffect, useState } from "./vendor/preact.js";
import { dateOf, particulars, say, words } from "./words.js";

const SEXES = ["female", "male", "other"];
const BLANK = { name: "", number: "", sex: "", born: null, note: "" };

export const Person = ({ patient, onChoose }) => html`
  <${Button} class="person" onClick=${() => onChoose(patient)}>
    <b>${patient.fields.name}</b> <span>${particulars(patient)}</span>
    <small>${patient.lastVisit ? say("last_seen", { date: dateOf(patient.lastVisit, false) }) : say("added", { date: dateOf(patient.added, false) })}</small>
  <//>`;

// Others who have this name or number.
export function Namesakes({ name, number, but, onChoose }) {
  const others = useLoaded("/namesakes", { name, number }).data?.filter((other) => other.id !== but) ?? [];
  return others.length > 0 && html`
    <div class="problems" role="status">
      <b>${words.namesakes}</b><div class="people">${others.map((other) => html`<${Person} patient=${other} onChoose=${onChoose} />`)}</div>
    </div>`;
}

export function PatientForm({ title, first, id, onSave, onNamesake, onClose }) {
  const [fields, setFields] = useState({ ...BLANK, ...first });
  const set = (name) => (value) => setFields((old) => ({ ...old, [name]: value }));
  const input = (name, attributes, tag = "input") => html`
    <${Field} label=${words[name]}><${tag} autocomplete="off" ...${attributes} value=${fields[name] ?? ""} onInput=${({ target }) => set(name)(target.value)} /><//>`;
  return html`
    <${Dialog} title=${title} onClose=${onClose}>
      <${Form} onSubmit=${async () => (await onSave({ ...fields, born: fields.born || null }), onClose())}>
        ${input("name", { required: true, maxlength: 100, pattern: ".*\\S.*" })}
        <div class="fields">
          ${input("number", { maxlength: 50 })}
          <${Field} label=${words.sex}><${Select} options=${[["", "–"], ...SEXES.map((sex) => [sex, words[sex]])]} value=${fields.sex} onChange=${set("sex")} /><//>
          ${input("born", { type: "date", min: "1900-01-01", max: new Date().toLocaleDateString("sv") })}
        </div>
        ${input("note", { rows: 2, maxlength: 5000 }, "textarea")}
        <${Namesakes} name=${fields.name} number=${fields.number} but=${id} onChoose=${async (other) => (await onNamesake(other), onClose())} />
        <${Choices} onClose=${onClose} label=${words.save} />
      <//>
    <//>`;
}

function useFound(search, pages) {
  const [found, setFound] = useState({});
  const first = useLoaded("/patients", { q: search });
  useEffect(() => {
    let wanted = true;
    async function load() {
      let { patients, more } = first.data;
      for (let page = 1; more && page < pages; page++) {
        const next = await api("GET", "/patients", { query: { q: search, skip: patients.length } });
        [patients, more] = [[...patients, ...next.patients], next.more];
      }
      if (wanted) setFound({ patients, more });
    }
    if (first.data) load();
    return () => (wanted = false);
  }, [first.data, pages]);
  return { ...found, error: first.error };
}

function Finder({ onChoose, but, search: [search, setSearch], pages: [pages, setPages], found: { patients, more, error } }) {
  const [dialog, open] = useDialog();
  // What was searched for is the new patient's name, or else their number.
  const first = { [/\d/.test(search) ? "number" : "name"]: search.trim() };
  const add = () => open((close) => html`
    <${PatientForm} title=${words.new_patient} first=${first} onNamesake=${onChoose} onClose=${close}
      onSave=${(json) => api("POST", "/patients", { json }).then((patient) => void onChoose(patient))} />`);
  const listed = patients?.filter((patient) => patient.id !== but);
  return html`
    <div class="finder">
      <input type="search" ref=${useFocus()} autofocus placeholder=${words.search} aria-label=${words.search} autocomplete="off" maxlength="100"
        value=${search} onInput=${({ target }) => (setSearch(target.value), setPages(1))} />
      <${Button} class="primary" onClick=${add}>${words.new_patient}<//>
    </div>
    <div class="people">
      ${listed ? listed.map((patient) => html`<${Person} key=${patient.id} patient=${patient} onChoose=${onChoose} />`) : html`<${Absent} error=${error} />`}
      ${listed?.length === 0 && html`<p class="empty">${search ? words.no_match : words.no_patients}</p>`}
      ${more && html`<${Button} class="quiet" onClick=${() => setPages(pages + 1)}>${words.show_more}<//>`}
    </div>
    ${dialog}`;
}

export function PatientChooser({ title, but, onChoose, onClose }) {
  const [search, pages] = [useState(""), useState(1)];
  const found = useFound(search[0], pages[0]);
  return html`
    <${Dialog} title=${title} onClose=${onClose}>
      <${Finder} search=${search} pages=${pages} found=${found} but=${but} onChoose=${async (patient) => (await onChoose(patient), onClose())} />
      <${Choices} onClose=${onClose} />
    <//>`;
}

export function PatientsScreen() {
  const [search, pages] = [usePlace("search", ""), usePlace("pages", 1)];
  const found = useFound(search[0], pages[0]);
  useScrollBack(found.patients);
  return html`
    <h1>${words.patients}</h1>
    <section class="card"><${Finder} search=${search} pages=${pages} found=${found} onChoose=${(patient) => go(`#/patient/${patient.id}`)} /></section>`;
}
