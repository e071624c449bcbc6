// Colour calibrations, each of which belongs to one camera.
import { Button, Confirm, Dialog, Field, FilePicker, Select, Typed, useDialog } from "./controls.js";
import { Live } from "./live.js";
import { toast } from "./notices.js";
import { editable, isSaved } from "./outbox.js";
import { api, fileSource, PHOTO_FILES, refresh, upload, useLoaded, useSaved } from "./server.js";
import { html, useState } from "./vendor/preact.js";
import { dateOf, say, words } from "./words.js";

const pathOf = ({ id }) => `/calibrations/${id}`;

// Which calibration a live camera has, and the way to give it another.
export function CameraCalibration({ camera }) {
  const all = useLoaded("/calibrations").data ?? [];
  const own = all.filter((one) => one.fields.camera === camera);
  const latest = [...own].sort((one, other) => new Date(one.made) - new Date(other.made)).at(-1);
  const waiting = !latest && all.find((one) => one.fields.camera === null);
  async function give(id) {
    const changed = all.filter((one) => one.id === id || own.includes(one) || one === waiting);
    changed.forEach((one) => editable(pathOf(one), one, one.fields["profile.name"]).set({ camera: one.id === id ? camera : "" }));
    await Promise.all(changed.map((one) => isSaved(pathOf(one))));
    refresh();
  }
  const options = [["", words.no_profile], ...all.map((one) => [one.id, one.fields["profile.name"]])];
  return all.length > 0 && html`
    <${Field} label=${words.calibration}><${Select} options=${options} value=${latest?.id} onChange=${give} /><//>
    ${waiting && html`
      <p class="problems">${say("whose_calibration", { name: waiting.fields["profile.name"] })} <${Button} onClick=${() => give(waiting.id)}>${words.use_for_camera}<//></p>`}`;
}

function Calibration({ listed, onDelete }) {
  const [saved, setSaved] = useState(listed);
  useSaved(pathOf(listed), setSaved);
  const calibration = saved.revision > listed.revision ? saved : listed;
  const { fields: { camera }, error, made } = calibration;
  const facts = [camera ? say("calibration_for", { camera }) : words.calibration_unused, made && dateOf(made, false), error && `ΔE ${error}`];
  return html`
    <div class="entry">
      <div>
        <${Typed} form=${editable(pathOf(calibration), calibration)} field="profile.name" maxlength="60" aria-label=${words.calibration_name} />
        <small>${facts.filter(Boolean).join(" · ")}</small>
      </div>
      <${Button} class="quiet" onClick=${() => onDelete(calibration)}>${words.delete}<//>
    </div>`;
}

export function Calibrations() {
  const all = useLoaded("/calibrations").data ?? [];
  const [typed, setTyped] = useState(null);
  const [dialog, open] = useDialog();
  const names = all.map((one) => one.fields["profile.name"]);
  const name = typed ?? [...all, null].map((_, i) => `${words.camera} ${i + 1}`).find((free) => !names.includes(free));
  async function calibrate(photo, source) {
    await api("POST", "/calibrations", { body: upload(photo), query: { name, ...source } });
    setTyped(null);
    toast(words.stored);
    refresh();
  }
  const stop = (close) => (error) => (close(), error && toast(error.message, { error: true }));
  const photograph = () => open((close) => html`
    <${Dialog} title=${words.chart_camera} onClose=${close}>
      <${Live} onPhotos=${(photos, camera) => calibrate(photos, { source: "camera", camera }).then(close)} onStop=${stop(close)} />
    <//>`);
  const remove = (one) => open((close) => html`
    <${Confirm} question=${say("delete_calibration", { name: one.fields["profile.name"] })} label=${words.delete} onClose=${close}
      onYes=${() => api("DELETE", pathOf(one)).then(refresh)} />`);
  return html`
    ${all.map((one) => html`<${Calibration} key=${one.id} listed=${one} onDelete=${remove} />`)}
    <${Field} label=${words.new_calibration}><input maxlength="60" value=${name} onInput=${({ target }) => setTyped(target.value)} /><//>
    <div class="actions">
      <${Button} onClick=${photograph}>${words.chart_camera}<//>
      <${FilePicker} id="chart" accept=${PHOTO_FILES} onFile=${(file) => calibrate(file, fileSource(file))}>${words.chart_photo}<//>
    </div>
    ${dialog}`;
}
