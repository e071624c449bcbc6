// What was found at a visit, and the practitioner's word on it.
import { Button, Dot, Field, Select, Table, Tick, Typed, useFocus } from "./controls.js";
import { html, useState } from "./vendor/preact.js";
import { say, words } from "./words.js";

const INTAKE = ["food", "drink", "brushing"];
const without = (list, ...unwanted) => list.filter((one) => !unwanted.includes(one));

export function Description({ visit, form }) {
  const [draft, setDraft] = useState(null);
  const input = useFocus(draft !== null);
  const line = form.get("line");
  const type = ({ target }) => (setDraft(target.value), form.type({ line: target.value }));
  return html`
    <div class="description">
      ${draft === null
        ? html`<h1>${line || visit.generated}</h1><${Button} class="quiet" onClick=${() => setDraft(line || visit.generated)}>${words.edit_line}<//>`
        : html`
          <textarea ref=${input} rows="2" maxlength="500" aria-label=${words.line} value=${draft} onInput=${type} />
          <${Button} onClick=${() => setDraft(null)}>${words.done}<//>`}
    </div>
    ${line && html`
      <p class="soft">
        ${say("generated", { line: visit.generated })}
        <${Button} class="quiet small" onClick=${() => (setDraft(null), form.set({ line: "" }))}>${words.reset_line}<//>
      </p>`}`;
}

function Row({ row, form, chosen, onChoose, onPoint }) {
  const field = `grades.${row.key}`;
  const grade = form.get(field);
  const machine = row.machine ? say("machine_said", { value: row.machine }) : words[row.refused ? "withheld" : "untold"];
  const remark = grade ? (grade === row.machineValue ? [words.confirmed, row.measure] : [machine]) : row.value ? [row.measure, row.evidence] : [machine];
  // A finger leaves the row as it lifts, so only a mouse points.
  const point = (key) => (event) => event.pointerType === "mouse" && onPoint(key);
  return html`
    <tr class="${row.notable ? "notable" : ""} ${chosen ? "chosen" : ""}" onPointerEnter=${point(row.key)} onPointerLeave=${point(null)}
      onClick=${({ target }) => onChoose(chosen && !target.closest("select, button") ? null : row)} onfocusin=${() => onChoose(row)}>
      <th scope="row">${row.name}</th>
      <td><span class="seen">${row.swatch && html`<${Dot} color=${row.swatch} />`}${row.seen ?? "–"}</span><small>${remark.filter(Boolean).join(" · ")}</small></td>
      <td class="grade">
        <${Select} class=${grade ? "graded" : ""} aria-label="${words.your_grade}${words.colon}${row.name}" value=${grade}
          options=${[["", "–"], ...Object.entries(row.values)]} onChange=${(value) => form.set({ [field]: value || null })} />
        <button class="quiet" aria-label="${words.confirm}${words.colon}${row.name}" title=${words.confirm} disabled=${!row.value} aria-pressed=${Boolean(grade)}
          onClick=${() => form.set({ [field]: grade ? null : row.value })}>✓</button>
      </td>
    </tr>`;
}

export function Findings({ visit, shot, form, chosen, ...handlers }) {
  const open = visit.rows.filter((row) => row.value && !form.get(`grades.${row.key}`));
  const confirmRest = () => form.set(Object.fromEntries(open.map((row) => [`grades.${row.key}`, row.value])));
  return html`
    <div class="card findings">
      <${Table} headings=${[words.finding, words.value, words.your_grade]}>
        ${visit.rows.map((row) => html`<${Row} key=${row.key} row=${row} form=${form} chosen=${chosen === row.key} ...${handlers} />`)}
      <//>
      <div class="bar">
        <p class="soft">${shot.colorNote} ${shot.calibrated && say("calibrated_by", { name: shot.calibration })} ${words.doubt}</p>
        <${Button} disabled=${!open.length} onClick=${confirmRest}>${words.confirm_rest}<//>
      </div>
    </div>`;
}

export function Remarks({ form }) {
  const [added, intake] = [form.get("added_signs"), form.get("intake")];
  const sign = ([key, { name, excludes }]) => html`
    <${Tick} checked=${added.includes(key)} onChange=${(on) => form.set({ added_signs: on ? [...without(added, ...excludes), key] : without(added, key) })}>${name}<//>`;
  const taken = (key) => html`
    <${Tick} checked=${intake.includes(key)} onChange=${(on) => form.set({ intake: on ? [...intake, key] : without(intake, key) })}>${words[key]}<//>`;
  return html`
    <div class="card">
      <h2>${words.added_signs}</h2><div class="chips">${Object.entries(words.addedSigns).map(sign)}</div>
      <h2>${words.intake}</h2><div class="chips">${INTAKE.map(taken)}</div>
      <${Field} label=${words.note}><${Typed} as="textarea" form=${form} field="note" rows="2" maxlength="5000" /><//>
    </div>`;
}

export const Tradition = ({ lines }) =>
  lines && html`
    <div class="card">
      <h2>${words.tradition}</h2>
      ${lines.length ? html`<dl>${lines.map(([pattern, reasons]) => html`<dt>${pattern}</dt><dd>${reasons}</dd>`)}</dl>` : html`<p class="soft">${words.no_tradition}</p>`}
    </div>`;
