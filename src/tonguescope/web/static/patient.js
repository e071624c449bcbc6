// One patient: their measures over time, and their visits.
import { Absent, Button, Confirm, Tick, useDialog } from "./controls.js";
import { go, link, usePlace, useScrollBack } from "./navigation.js";
import { toast } from "./notices.js";
import { editable } from "./outbox.js";
import { Namesakes, PatientChooser, PatientForm } from "./patients.js";
import { Thumbnail } from "./picture.js";
import { Plot } from "./plot.js";
import { api, refresh, useLoaded } from "./server.js";
import { html } from "./vendor/preact.js";
import { dateOf, particulars, say, words } from "./words.js";

// What makes a visit unlike the others.
export const Caveats = ({ visit: { refused, intake } }) => html`
  ${refused.length > 0 && html`<small class="warning">${words.refused}${words.colon}${refused.join(words.and)}</small>`}
  ${intake.length > 0 && html`<small class="warning">${words.intake}${words.colon}${intake.map((name) => words[name]).join(words.and)}</small>`}`;

function Timeline({ visits }) {
  const usable = visits.filter((visit) => !visit.refused.length);
  const [ticked, setTicked] = usePlace("ticked", null);
  const picked = ticked?.filter((id) => visits.some((visit) => visit.id === id)) ?? (usable.length > 1 ? usable : visits).slice(-2).map((visit) => visit.id);
  // A third tick takes the place of the first.
  const toggle = (id) => (on) => setTicked(on ? [...picked, id].slice(-2) : picked.filter((other) => other !== id));
  const entry = (visit) => html`
    <li key=${visit.id}>
      <a href="#/visit/${visit.id}"><${Thumbnail} visit=${visit.id} photo=${visit.main} /><span><b>${dateOf(visit.taken)}</b>${visit.description}<${Caveats} visit=${visit} /></span></a>
      ${visits.length > 1 && html`<${Tick} checked=${picked.includes(visit.id)} onChange=${toggle(visit.id)} aria-label="${words.compare}${words.colon}${dateOf(visit.taken)}" />`}
    </li>`;
  return html`
    <section class="card visits">
      <div class="bar">
        <div><h2>${words.visits}</h2>${visits.length > 1 && html`<span class="soft">${words.pick_two}</span>`}</div>
        ${visits.length > 1 && html`<${Button} disabled=${picked.length !== 2} onClick=${() => go(`#/compare/${picked.join("/")}`)}>${words.compare}<//>`}
      </div>
      ${visits.length ? html`<ol class="timeline">${visits.map(entry).reverse()}</ol>` : html`<p class="empty">${words.no_visits}</p>`}
    </section>`;
}

function Trends({ visits, plots }) {
  const drawn = Object.entries(plots).filter(([, values]) => values.filter(Number.isFinite).length > 1);
  return html`
    <section class="column trends">
      <div class="plots">${drawn.map(([name, values]) => html`<${Plot} name=${name} values=${values} visits=${visits} />`)}</div>
      <p class="soft">${drawn.length ? words.noise_band : words.no_plots} ${words.color_needs_chart}</p>
    </section>`;
}

export function PatientScreen({ ids: [id] }) {
  const path = `/patients/${id}`;
  const [{ data: patient, error }, history] = [useLoaded(path), useLoaded(`${path}/history`)];
  const [dialog, open] = useDialog();
  useScrollBack(patient && history.data);
  if (!patient || !history.data) return html`<${Absent} error=${error ?? history.error} />`;

  const form = editable(path, patient, patient.fields.name);
  const fields = Object.fromEntries(Object.keys(patient.fields).map((name) => [name, form.get(name)]));
  const described = (one) => [one.fields.name, particulars(one) && `(${particulars(one)})`].join(" ").trim();
  const merge = (other) => open((close) => html`
    <${Confirm} question=${say("merge_question", { other: described(other), name: described(patient) })} label=${words.merge} onClose=${close}
      onYes=${() => api("POST", `${path}/merge`, { json: { duplicate: other.id } }).then(refresh)} />`);
  const chooseDuplicate = () => open((close) => html`<${PatientChooser} title=${say("merge_title", fields)} but=${id} onChoose=${merge} onClose=${close} />`);
  const edit = () => open((close) => html`
    <${PatientForm} title=${words.edit} first=${fields} id=${id} onNamesake=${merge} onClose=${close}
      onSave=${(typed) => form.set(Object.fromEntries(Object.entries(typed).filter(([name, value]) => value !== fields[name])))} />`);
  async function remove() {
    await api("DELETE", path);
    toast(say("patient_deleted", fields), { undo: () => api("POST", `/deleted${path}`) });
    go("#/patients", true);
  }
  const askToRemove = () => open((close) => html`
    <${Confirm} question=${say("delete_patient", fields)} label=${words.delete} onYes=${remove} onClose=${close}><p>${say("deletion_steps", { days: words.undoDays })}</p><//>`);

  return html`
    <div class="bar">
      <div><h1>${fields.name}</h1><span class="soft">${particulars(patient)}${fields.born && ` · ${words.born} ${dateOf(fields.born, false)}`}</span></div>
      <div class="actions">
        <${Button} class="quiet" onClick=${edit}>${words.edit}<//>
        <${Button} class="quiet" onClick=${chooseDuplicate}>${words.merge}<//>
        <${Button} class="quiet" onClick=${askToRemove}>${words.delete}<//>
        <a class="button primary" href=${link("/capture", { patient: id })}>${words.new_visit}</a>
      </div>
    </div>
    ${fields.note && html`<p class="note">${fields.note}</p>`}
    <div class="history"><${Trends} ...${history.data} /><${Timeline} visits=${history.data.visits} /></div>
    <${Namesakes} name=${fields.name} number=${fields.number} but=${id} onChoose=${(other) => go(`#/patient/${other.id}`)} />
    ${dialog}`;
}
