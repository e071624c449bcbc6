// Two visits side by side.
import { Absent, Table } from "./controls.js";
import { Caveats } from "./patient.js";
import { Picture } from "./picture.js";
import { numberOf } from "./plot.js";
import { useLoaded } from "./server.js";
import { html } from "./vendor/preact.js";
import { dateOf, particulars, say, words } from "./words.js";

function Row({ name, cells, verdict }) {
  const changed = ["more", "less", "changed"].includes(verdict);
  const text = changed || ["same", "same_grade", "unsure"].includes(verdict) ? words[verdict] : say("not_compared", { reason: words[verdict] });
  return html`
    <tr class=${changed ? "notable" : ""}>
      <th scope="row">${name}</th>${cells.map((cell) => html`<td>${cell}</td>`)}<td><span class=${changed ? "seen" : "soft"}>${text}</span></td>
    </tr>`;
}

export function CompareScreen({ ids: [first, second] }) {
  const { data, error } = useLoaded("/comparison", { first, second });
  if (!data) return html`<${Absent} error=${error} />`;
  const { visits, findings, measures } = data;
  const [{ patient }] = visits;
  const dates = visits.map((visit) => dateOf(visit.taken));
  function side(visit, i) {
    const shot = visit.shots.find((one) => one.id === visit.main);
    return html`
      <figure>
        <${Picture} visit=${visit} shot=${shot} />
        <figcaption>
          <a href="#/visit/${visit.id}">${dates[i]}</a><p>${visit.description}</p><${Caveats} visit=${visit} />
          ${shot.calibrated && html`<small>${say("calibrated_by", { name: shot.calibration })}</small>`}
        </figcaption>
      </figure>`;
  }
  function finding([key, verdict]) {
    const rows = visits.map((visit) => visit.rows.find((row) => row.key === key));
    return html`<${Row} name=${rows.find(Boolean).name} cells=${rows.map((row) => row?.seen ?? "–")} verdict=${verdict === "same" ? "same_grade" : verdict} />`;
  }
  const measure = ({ key, before, after, verdict }) =>
    html`<${Row} name=${words.tracked[key].name} cells=${[before, after].map((value) => numberOf(key, value))} verdict=${verdict} />`;
  return html`
    <div class="bar"><div><a class="back" href="#/patient/${patient.id}">${patient.fields.name}</a><span class="soft">${particulars(patient)}</span></div></div>
    <div class="pair">${visits.map(side)}</div>
    <section class="card compared"><${Table} headings=${[words.finding, ...dates, words.change]}>${Object.entries(findings).map(finding)}<//></section>
    <section class="card compared"><${Table} headings=${[words.measure, ...dates, words.change]}>${measures.map(measure)}<//></section>`;
}
