// Getting a photo: from the camera, a file, the clipboard or a phone.
import { CameraCalibration } from "./calibrations.js";
import { Alert, Button, FilePicker, Tick, Waiting } from "./controls.js";
import { showDraft } from "./drafts.js";
import { Live } from "./live.js";
import { link, route, useGuard } from "./navigation.js";
import { startPairing } from "./pairing.js";
import { api, fileSource, PHOTO_FILES, upload, useListener, useLoaded } from "./server.js";
import { html, useState } from "./vendor/preact.js";
import { particulars, say, words } from "./words.js";

export function CaptureScreen(asked) {
  const { patient: patientId, draft, visit } = asked;
  const patient = useLoaded(patientId && `/patients/${patientId}`).data;
  const [part, setPart] = useState(words.parts.includes(asked.part) ? asked.part : "tongue");
  const [wholeFace, setWholeFace] = useState(localStorage.wholeFace === "true");
  const [{ step, error }, setState] = useState({ step: asked.camera ? "live" : "rest" });
  const query = { part, whole_face: wholeFace && part === "tongue" };
  useGuard((next) => draft && next.ids[0] !== draft);

  async function analyse(photos, source) {
    setState({ step: "reading" });
    sessionStorage.source = source.source;
    try {
      const { id, photo } = await api("POST", "/visits", { body: upload(photos), query: { ...query, ...source } });
      if (route.hash === asked.hash) await showDraft(id, photo, asked, Boolean(draft || visit));
    } catch (failure) {
      setState({ step: "rest", error: failure });
    }
  }

  function receive(event) {
    const [file] = (event.dataTransfer ?? event.clipboardData).files;
    event.preventDefault();
    if (file && step !== "reading") analyse(file, fileSource(file));
  }
  useListener(window, "dragover", (event) => event.preventDefault());
  useListener(window, "drop", receive);
  useListener(window, "paste", receive);

  const choices = html`
    <div class="chips" role="group" aria-label=${words.part}>
      ${words.parts.map((one) => html`<${Tick} type="radio" name="part" checked=${one === part} onChange=${() => setPart(one)}>${words[`part_${one}`]}<//>`)}
      ${part === "tongue" && html`<${Tick} checked=${wholeFace} onChange=${(on) => setWholeFace((localStorage.wholeFace = on))}>${words.whole_face}<//>`}
    </div>`;
  const steps = {
    reading: () => html`<${Waiting} message=${words.analysing} />`,
    live: () => html`
      <${Live} query=${query} onPhotos=${(photos, camera) => analyse(photos, { source: "camera", camera })}
        onStop=${(failure) => setState({ step: "rest", error: failure })} more=${(camera) => html`<${CameraCalibration} camera=${camera} />`} />
      ${choices}`,
    rest: () => html`
      <div class="welcome">
        <img src="/static/icon.svg" alt="" />
        <h1>${part === "tongue" ? words.welcome : words[`part_${part}`]}</h1>
        ${choices}
        <${Alert}>${error?.message}<//>
        <div class="actions">
          <${Button} class="primary" onClick=${() => setState({ step: "live" })}>${words.start_camera}<//>
          <${FilePicker} accept=${PHOTO_FILES} onFile=${(file) => analyse(file, fileSource(file))}>${words.choose_photo}<//>
          <${Button} onClick=${() => startPairing(part)}>${words.use_phone}<//>
        </div>
        <p class="soft">${words.drop} ${words.private}</p>
      </div>
      <ol class="tips">${["light", part, "wait", "card"].map((tip) => html`<li>${words[`tip_${tip}`]}</li>`)}</ol>`,
  };
  const back = draft ? link(`/visit/${draft}`, { patient: patientId, visit }) : visit && link(`/visit/${visit}`);
  return html`
    ${(patient || back) && html`
      <div class="bar"><div>
        ${patient && html`<a class="back" href="#/patient/${patient.id}">${say("for_patient", patient.fields)}</a><span class="soft">${particulars(patient)}</span>`}
        ${back && html`<a href=${back}>${words.this_visit}</a>`}
      </div></div>`}
    <section class="card capture">${steps[step]()}</section>`;
}
