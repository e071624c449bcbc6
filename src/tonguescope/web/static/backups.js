// Backups, and what has been deleted but can still be put back.
import { Button, Choices, Confirm, Dialog, Field, FilePicker, Form, useDialog, Waiting } from "./controls.js";
import { session } from "./lock.js";
import { openFrame, toast } from "./notices.js";
import { api, refresh, urlOf, useLoaded } from "./server.js";
import { html, useState } from "./vendor/preact.js";
import { dateOf, fieldName, particulars, say, words } from "./words.js";

const ENCRYPTED = "tonguescope encrypted";

export const Download = ({ path, children }) =>
  html`<${Button} onClick=${() => (toast(words.preparing), openFrame("download", urlOf(path)))}>${children}<//>`;

function Report({ report }) {
  const whose = ({ name, visit }) => html`<b>${[name, visit && dateOf(visit)].filter(Boolean).join(" ") || words.report}${words.colon}</b>`;
  const listed = (key, paths) => paths.length > 0 && html`<small>${say(key, { fields: [...new Set(paths.map(fieldName))].join(words.and) })}</small>`;
  return html`
    <div class="restored" role="status">
      <p>${say("restored", report)}</p>
      ${report.unreadable > 0 && html`<p class="problems">${say("restore_unreadable", report)}</p>`}
      ${report.damaged_photos.map((one) => html`<p class="problems">${whose(one)}${words.restore_damaged}</p>`)}
      ${report.differences.map((one) => html`<p>${whose(one)}${listed("restore_taken", one.taken)}${listed("restore_kept", one.kept)}</p>`)}
      ${report.unlisted > 0 && html`<p>${say("restore_unlisted", report)}</p>`}
    </div>`;
}

export function Backups() {
  const days = useLoaded("/daily-backups").data ?? [];
  const [{ busy, report }, setState] = useState({});
  const [dialog, open] = useDialog();
  async function restore(path, options) {
    setState({ busy: true });
    let done;
    try {
      done = await api("POST", path, options);
    } finally {
      setState({ report: done });
      refresh();
    }
  }
  async function restoreFile(body) {
    if ((await body.slice(0, ENCRYPTED.length).text()) !== ENCRYPTED) return restore("/restore", { body });
    const unlock = ({ password }) => restore("/restore", { body, headers: { "x-backup-password": encodeURIComponent(password) } });
    open((close) => html`
      <${Dialog} title=${words.restore} onClose=${close}>
        <${Form} onSubmit=${(typed) => unlock(typed).then(close)}>
          <${Field} label=${words.backup_password}><input name="password" type="password" autocomplete="off" /><//>
          <${Choices} onClose=${close} label=${words.restore} />
        <//>
      <//>`);
  }
  return html`
    <p class="soft">${session.hasPassword ? words.backup_encrypted : words.backup_plain}</p>
    <div class="actions"><${Download} path="/backup">${words.download_backup}<//><${FilePicker} id="restore" onFile=${restoreFile}>${words.restore}<//></div>
    <p class="soft">${words.daily_backups}</p>
    <div class="actions">${days.map((day) => html`<${Button} onClick=${() => restore(`/daily-backups/${day}`)}>${say("restore_day", { date: dateOf(day, false) })}<//>`)}</div>
    ${busy && html`<${Waiting} message=${words.restoring} />`}
    ${report && html`<${Report} report=${report} />`}
    ${dialog}`;
}

export function Deleted() {
  const entries = useLoaded("/deleted").data ?? [];
  const [dialog, open] = useDialog();
  function entry({ table, id, patient, taken }) {
    const act = (method) => () => api(method, `/deleted/${table}/${id}`).then(refresh);
    const erase = () => open((close) => html`<${Confirm} question=${words.erase_question} label=${words.erase} onYes=${act("DELETE")} onClose=${close} />`);
    return html`
      <div class="entry" key=${id}>
        <div><b>${patient.fields.name}</b><small>${taken ? dateOf(taken) : particulars(patient)}</small></div>
        <${Button} onClick=${act("POST")}>${words.put_back}<//><${Button} class="quiet" onClick=${erase}>${words.erase}<//>
      </div>`;
  }
  return html`${entries.map(entry)}${dialog}`;
}
