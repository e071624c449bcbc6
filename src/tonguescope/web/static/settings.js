// The report's heading, calibrations, backups, tables and the password.
import { Backups, Deleted, Download } from "./backups.js";
import { Calibrations } from "./calibrations.js";
import { Alert, Button, Field, FilePicker, Form, Select, Tick, Typed } from "./controls.js";
import { changePassword, session } from "./lock.js";
import { SavingState, toast } from "./notices.js";
import { editable, edits } from "./outbox.js";
import { api, refresh, upload, useLoaded } from "./server.js";
import { html, useState } from "./vendor/preact.js";
import { say, words } from "./words.js";

const ENCODINGS = [["utf-8-sig", "UTF-8"], ["gb18030", "GBK"], ["big5", "Big5"], ["cp1252", "Windows-1252"], ["utf-16", "UTF-16"]];

function ReportSettings() {
  const { data } = useLoaded("/settings");
  if (!data) return null;
  const form = editable("/settings", data);
  const option = (name, label) => html`<${Tick} checked=${form.get(name)} onChange=${(on) => form.set({ [name]: on })}>${label}<//>`;
  return html`
    <div class="fields">${["clinic", "doctor"].map((name) => html`<${Field} label=${words[name]}><${Typed} form=${form} field=${name} maxlength="100" /><//>`)}</div>
    <div class="actions">
      ${form.get("logo") && html`<img class="logo" src="data:image/png;base64,${form.get("logo")}" alt=${words.logo} />`}
      <${FilePicker} id="logo" accept="image/png,image/jpeg,image/webp" onFile=${(file) => api("PUT", "/settings/logo", { body: upload(file) }).then(refresh)}>${words.choose_logo}<//>
      ${form.get("logo") && html`<${Button} class="quiet" onClick=${() => form.set({ logo: null })}>${words.remove_logo}<//>`}
    </div>
    ${option("tradition", words.with_tradition)}${option("for_patient", words.patient_version)}${option("last_visit", words.with_last_visit)}`;
}

function Tables() {
  const [encoding, setEncoding] = useState(ENCODINGS[0][0]);
  const [{ outcome, error }, setState] = useState({});
  function importTable(file) {
    setState({ outcome: words.loading });
    api("POST", "/table", { body: upload(file, "table"), query: { encoding } }).then(
      (counts) => setState({ outcome: say("imported", counts) }),
      (failure) => setState({ error: failure.message }));
  }
  return html`
    <div class="actions">
      <${FilePicker} id="table" accept=".xlsx,.csv,.tsv,.txt" onFile=${importTable}>${words.import_patients}<//>
      <${Field} label=${words.encoding}><${Select} options=${ENCODINGS} value=${encoding} onChange=${setEncoding} /><//>
    </div>
    <${Alert}>${error}<//>${outcome && html`<p role="status">${outcome}</p>`}
    <div class="actions"><${Download} path="/table">${words.export_visits}<//><${Download} path="/labels">${words.download_labels}<//></div>`;
}

function Password() {
  const secret = (name, label) => html`
    <${Field} key=${name} label=${label}><input name=${name} type="password" maxlength="200" autocomplete=${name === "old" ? "current-password" : "new-password"} /><//>`;
  async function change({ old = "", chosen, again }, form) {
    if (chosen !== again) throw new Error(words.passwords_differ);
    await changePassword(old, chosen);
    form.reset();
    toast(words.stored);
  }
  return html`
    <${Form} onSubmit=${change}>
      ${session.hasPassword && secret("old", words.old_password)}
      <div class="fields">${secret("chosen", words.new_password)}${secret("again", words.repeat_password)}</div>
      <div class="actions"><button>${words.save}</button></div>
    <//>`;
}

const CARDS = { report: ReportSettings, calibration: Calibrations, backup: Backups, password: Password, tables: Tables, deleted: Deleted };

export const SettingsScreen = () => html`
  <div class="bar"><div><h1>${words.settings}</h1><${SavingState} waiting=${[...edits.values()]} /></div></div>
  <div class="settings">
    ${Object.entries(CARDS).map(([name, Card]) => html`
      <section class="card" aria-label=${words[name]}><h2>${words[name]}</h2><p class="soft">${say(`${name}_steps`, { days: words.undoDays })}</p><${Card} /></section>`)}
  </div>
  <a href="/docs">${words.api_docs}</a>`;
