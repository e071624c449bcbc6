// The camera's picture, with the outline, the marks and one instruction on it.
import { openCamera, snapshot, STEADY_MS, watchCamera } from "./camera.js";
import { Button, Field, Select } from "./controls.js";
import { Layers } from "./picture.js";
import { html, useEffect, useLayoutEffect, useRef, useState } from "./vendor/preact.js";
import { words } from "./words.js";

const ADVICE_MS = 200; // advice must hold this long before it shows, or it would flicker

function Overlay({ video, query, onPhotos, onError }) {
  const [view, setView] = useState();
  const advice = useRef({}).current;
  useEffect(() => {
    const watching = new AbortController();
    const unlessLeft = (act) => (outcome) => watching.signal.aborted || act(outcome);
    watchCamera(video, query, watching.signal, unlessLeft(setView)).then(unlessLeft(onPhotos), unlessLeft(onError));
    return () => watching.abort();
  }, [JSON.stringify(query)]);
  if (!view) return null;

  const { outline = [], box, problems, held, marks, size } = view;
  const text = problems.length ? words.prompts[problems[0]] : words.hold_still;
  if (text !== advice.text) Object.assign(advice, { text, since: performance.now() });
  if (!advice.shown || performance.now() - advice.since >= ADVICE_MS) advice.shown = text;
  // Marks come less often than the outline, so they ride along with it.
  const drift = marks?.box && [0, 1].map((i) => (box[i] + box[i + 2] - marks.box[i] - marks.box[i + 2]) / 2);
  return html`
    <div class="overlay ${problems.length ? "" : "good"}">
      <svg viewBox="0 0 ${size.join(" ")}" aria-hidden="true">
        <g class="layer live"><polygon points=${outline.join(" ")} /></g>
        ${drift && html`<g transform="translate(${drift})"><${Layers} layers=${marks.layers} /></g>`}
      </svg>
      <p class="advice" role="status">${advice.shown}</p>
      <progress max=${STEADY_MS} value=${held} aria-label=${words.hold_still} />
    </div>`;
}

// With a `query` it takes the photo by itself. `onPhotos` gets the frames and the camera's name, as `more` does that.
export function Live({ query, onPhotos, onStop, more }) {
  const [chosen, setChosen] = useState(localStorage.camera);
  const [open, setOpen] = useState();
  const [video, actions] = [useRef(), useRef()];
  useLayoutEffect(() => {
    let stream, left;
    const stop = () => stream?.getTracks().forEach((track) => track.stop());
    async function start() {
      stream = await openCamera(chosen);
      if (left) return stop();
      const [track] = stream.getVideoTracks();
      track.onended = () => left || onStop(new Error(words.camera_stopped));
      await Object.assign(video.current, { srcObject: stream, muted: true }).play().catch(() => Promise.reject(new Error(words.camera_busy)));
      const devices = (await navigator.mediaDevices.enumerateDevices()).filter((device) => device.kind === "videoinput");
      if (!left) setOpen({ name: track.label, id: track.getSettings().deviceId, devices });
    }
    setOpen(null);
    start().catch((error) => left || onStop(error));
    return () => ((left = true), stop());
  }, [chosen]);
  useLayoutEffect(() => void (open && actions.current.firstChild.focus({ preventScroll: true })), [open]);

  const cameras = open?.devices.map((device) => [device.deviceId, device.label]) ?? [];
  return html`
    <div class="stage">
      <video ref=${video} playsinline />
      ${open && query && html`<${Overlay} video=${video.current} query=${{ ...query, camera: open.name }} onPhotos=${(photos) => onPhotos(photos, open.name)} onError=${onStop} />`}
    </div>
    <div class="actions" ref=${actions}>
      <${Button} class="primary" disabled=${!open} onClick=${async () => onPhotos([await snapshot(video.current)], open.name)}>${words.take_now}<//>
      <${Button} onClick=${() => onStop()}>${words.stop_camera}<//>
      ${cameras.length > 1 && html`<${Field} label=${words.camera}><${Select} options=${cameras} value=${open.id} onChange=${(id) => setChosen((localStorage.camera = id))} /><//>`}
      ${open && more?.(open.name)}
    </div>`;
}
