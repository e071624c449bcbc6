// One visit: whose it is and when, its photos, and its findings.
import { Absent, Button, Choices, Dialog, Form, Problems, Tick, useDialog } from "./controls.js";
import { Figure, Photos } from "./figure.js";
import { Description, Findings, Remarks, Tradition } from "./findings.js";
import { go, link, useGuard } from "./navigation.js";
import { openFrame, SavingState, toast } from "./notices.js";
import { discard, editable, editsOf, isSaved } from "./outbox.js";
import { endPairing } from "./pairing.js";
import { PatientChooser } from "./patients.js";
import { api, refresh, urlOf, useLoaded } from "./server.js";
import { html, useLayoutEffect, useState } from "./vendor/preact.js";
import { dateOf, particulars, say, words } from "./words.js";

const localTime = (time) => new Date(new Date(time) - 60_000 * new Date(time).getTimezoneOffset()).toISOString().slice(0, 16);

// The field is left alone while it is typed in: a year passes through 0002 and 0020 on its way.
function Taken({ form }) {
  const [typed, setTyped] = useState(null);
  function change({ target }) {
    setTyped(target.value);
    if (target.value && target.validity.valid) form.type({ taken: new Date(target.value).toISOString() });
  }
  return html`<input type="datetime-local" aria-label=${words.taken} min="1900-01-01T00:00" max="2200-01-01T00:00"
    value=${typed ?? localTime(form.get("taken"))} onInput=${change} onBlur=${() => setTyped(null)} />`;
}

function PrintDialog({ path, onClose }) {
  const { data: settings } = useLoaded("/settings");
  const [chosen, setChosen] = useState({});
  if (!settings) return null;
  const query = { for_patient: settings.fields.for_patient, last_visit: settings.fields.last_visit, ...chosen };
  const option = (name, label) => html`<${Tick} checked=${query[name]} onChange=${(on) => setChosen({ ...chosen, [name]: on })}>${label}<//>`;
  return html`
    <${Dialog} title=${words.print_report} onClose=${onClose}>
      <${Form} onSubmit=${() => (onClose(), openFrame("print", urlOf(`${path}/report`, query)))}>
        ${option("for_patient", words.patient_version)}${option("last_visit", words.with_last_visit)}
        <${Choices} onClose=${onClose} label=${words.print} />
      <//>
    <//>`;
}

// `meant` is the patient that a draft was taken for, and `joins` the kept visit that it was taken for.
function Bar({ visit, shot, form, meant, joins, captureLink }) {
  const [dialog, open] = useDialog();
  const path = `/visits/${visit.id}`;
  const patient = visit.patient ?? meant;
  // Whatever is done with a visit is done with all its edits.
  const saved = (act) => async (...given) => {
    if (!(await isSaved(path))) throw new Error(words.save_first);
    return act(...given);
  };
  const filed = (id) => (endPairing(), go(link(`/visit/${id}`, { photo: shot.id }), true), refresh());
  const keep = saved((chosen) => api("PUT", `${path}/patient`, { json: { patient: chosen.id } }).then(() => filed(visit.id)));
  const join = saved(() => api("POST", `/visits/${joins}/photos`, { json: { draft: visit.id } }).then(() => filed(joins)));
  const moveTo = (chosen) => api("POST", `${path}/move`, { json: { patient: chosen.id } });
  const move = saved((chosen) => moveTo(chosen).then(() => (toast(say("moved", chosen.fields), { undo: () => moveTo(patient) }), refresh())));
  const choose = (title, onChoose) => () => open((close) => html`<${PatientChooser} title=${title} onChoose=${onChoose} onClose=${close} />`);
  const print = saved(() => open((close) => html`<${PrintDialog} path=${path} onClose=${close} />`));
  const remove = saved(async () => {
    await api("DELETE", path);
    toast(words.visit_deleted, { undo: () => api("POST", `/deleted${path}`) });
    go(`#/patient/${patient.id}`, true);
  });
  async function throwAway() {
    discard(...editsOf(path));
    await api("DELETE", path);
    go(joins ? link(`/visit/${joins}`) : link("/capture", { patient: meant?.id }), true);
  }

  const refused = visit.shots.find((one) => one.counts && one.problems.length > 0);
  const main = refused ? "" : "primary";
  return html`
    <div class="bar">
      <div>
        ${patient && html`<a class="back" href="#/patient/${patient.id}">${patient.fields.name}</a><span class="soft">${particulars(patient)}</span>`}
        <${Taken} form=${form} />
        ${visit.patient ? html`<${SavingState} waiting=${editsOf(path)} />` : html`<span class="badge">${words.not_kept}</span>`}
      </div>
      <div class="actions">
        <${Button} class="quiet" onClick=${visit.patient ? remove : throwAway}>${visit.patient ? words.delete : words.discard}<//>
        ${visit.patient && html`<${Button} class="quiet" onClick=${choose(words.move_visit, move)}>${words.move}<//>`}
        <a class="button ${refused ? "primary" : ""}" href=${captureLink((refused ?? shot).part)}>${words.retake}</a>
        <${Button} onClick=${print}>${words.print_report}<//>
        ${visit.patient ? html`<a class="button ${main}" href="#/capture">${words.next_patient}</a>`
        : meant ? html`
          <${Button} onClick=${choose(words.keep, keep)}>${words.someone_else}<//>
          <${Button} class=${main} onClick=${joins ? join : () => keep(meant)}>${say(joins ? "add_to_visit" : "keep_for", meant.fields)}<//>`
        : html`<${Button} class=${main} onClick=${choose(words.keep, keep)}>${words.keep}<//>`}
      </div>
      ${dialog}
    </div>`;
}

export function VisitScreen({ ids: [id], patient: meantId, visit: joins, photo }) {
  const path = `/visits/${id}`;
  const { data: visit, error } = useLoaded(path);
  const meant = useLoaded(meantId && `/patients/${meantId}`).data;
  const [shown, setShown] = useState(photo);
  const [chosen, setChosen] = useState(null);
  const [pointed, setPointed] = useState(null);
  useLayoutEffect(() => setShown(photo), [photo]);
  useGuard((next) => visit && !visit.patient && next.ids[0] !== id && next.draft !== id);
  if (!visit) return html`<${Absent} error=${error} />`;

  const shot = visit.shots.find((one) => one.id === shown) ?? visit.shots.find((one) => one.id === visit.main);
  const form = editable(path, visit, [visit.patient?.fields.name, dateOf(visit.taken, false)].filter(Boolean).join(" "));
  const target = visit.patient ? { patient: visit.patient.id, visit: id } : { patient: meantId, visit: joins, draft: id };
  const captureLink = (part) => link("/capture", { ...target, part, camera: sessionStorage.source === "camera" && "on" });
  function choose(row) {
    setChosen(row?.key);
    const own = row && row.part !== shot.part && visit.shots.find((one) => one.counts && one.part === row.part);
    if (own) setShown(own.id);
  }
  async function removePhoto() {
    if (!(await isSaved(path))) throw new Error(words.save_first);
    await api("DELETE", `${path}/photos/${shot.id}`);
    if (visit.patient) toast(words.photo_removed);
    refresh();
  }

  return html`
    <${Bar} visit=${visit} shot=${shot} form=${form} meant=${meant} joins=${joins} captureLink=${captureLink} />
    <div class="split">
      <${Figure} key=${shot.id} visit=${visit} shot=${shot} form=${form} lit=${pointed ?? chosen} onRemove=${removePhoto}>
        <${Photos} visit=${visit} shot=${shot} onShow=${setShown} captureLink=${captureLink} />
      <//>
      <section class="column">
        <${Problems} lines=${shot.problems} />
        <${Description} visit=${visit} form=${form} />
        <${Findings} visit=${visit} shot=${shot} form=${form} chosen=${chosen} onChoose=${choose} onPoint=${setPointed} />
        <${Remarks} form=${form} />
        <${Tradition} lines=${visit.tradition} />
        <p class="soft">${words.limits}</p>
      </section>
    </div>`;
}
