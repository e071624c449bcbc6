// Opening a camera, and watching its frames until the tongue has been usable and still for long enough.
import { api, upload } from "./server.js";
import { words } from "./words.js";

const SENT_SIDE = 640; // pixels
export const STEADY_MS = 1500;
const MOST_DRIFT = 0.05; // of the tongue's width
const MARKS_EVERY_MS = 90;
const STOPPED_AFTER_MS = 5000;
const BURST = 5; // frames

const jpeg = (canvas, quality) => new Promise((done) => canvas.toBlob(done, "image/jpeg", quality));
const pause = (ms) => new Promise((done) => setTimeout(done, ms));

function copy(source, canvas) {
  canvas.getContext("2d", { willReadFrequently: true }).drawImage(source, 0, 0, canvas.width, canvas.height);
  return canvas;
}

const canvasFor = (video, zoom = 1) =>
  Object.assign(document.createElement("canvas"), { width: Math.round(video.videoWidth * zoom), height: Math.round(video.videoHeight * zoom) });

export const snapshot = (video) => jpeg(copy(video, canvasFor(video)), 0.97);

export async function openCamera(id) {
  if (!window.isSecureContext) throw new Error(words.camera_insecure);
  // Chromium takes a plain id as a wish, and opens its usual camera all the same.
  const video = { deviceId: id ? { exact: id } : undefined, width: { ideal: 1920 }, height: { ideal: 1080 } };
  try {
    return await navigator.mediaDevices.getUserMedia({ video });
  } catch ({ name }) {
    if (id && ["OverconstrainedError", "NotFoundError"].includes(name)) return openCamera();
    throw new Error({ NotAllowedError: words.camera_refused, NotFoundError: words.camera_absent }[name] ?? words.camera_busy);
  }
}

async function nextFrame(video) {
  const frame = new Promise((done) => (video.requestVideoFrameCallback?.bind(video) ?? requestAnimationFrame)(() => done(true)));
  // A hidden tab gets no frames, though its camera is well.
  for (let watched = !document.hidden; !(await Promise.race([frame, pause(STOPPED_AFTER_MS)])); watched = !document.hidden) {
    if (watched && !document.hidden) throw new Error(words.camera_stopped);
  }
}

// Gives the sharpest frames of the steady time, the sharpest first. `onView` gets what to draw over the video.
export async function watchCamera(video, query, signal, onView) {
  const shrink = Math.min(1, SENT_SIDE / Math.max(video.videoWidth, video.videoHeight));
  const small = canvasFor(video, shrink);
  const frames = Array.from({ length: BURST + 1 }, () => canvasFor(video));
  const ask = (what, photo) => api("POST", `/live/${what}`, { body: upload(photo), query: { ...query, shrunk_by: 1 / shrink } });
  let latest, steady, marks, done, best = [];

  function settle({ box, problems, sharpness = performance.now() }, frame) {
    const drifted = steady?.box && box?.some((edge, i) => Math.abs(edge - steady.box[i]) > MOST_DRIFT * (box[2] - box[0]));
    if (problems.length || drifted) [steady, best] = [null, []];
    if (problems.length) return 0;
    steady ??= { box, since: performance.now() };
    best = [...best, { sharpness, frame }].sort((one, other) => other.sharpness - one.sharpness).slice(0, BURST);
    return performance.now() - steady.since;
  }

  async function followOutline() {
    for (let next = nextFrame(video); !signal.aborted; ) {
      await next;
      (next = nextFrame(video)).catch(() => {});
      // The frame that was judged is the one that is kept.
      const frame = copy(video, frames.find((free) => best.every((held) => held.frame !== free)));
      const photo = await jpeg(copy(frame, small), 0.85);
      const seen = await ask("outline", photo);
      const held = settle(seen, frame);
      latest = seen.box && photo;
      onView({ ...seen, held, marks: seen.box && marks, size: [small.width, small.height] });
      if (held >= STEADY_MS) return Promise.all(best.map((one) => jpeg(one.frame, 0.97)));
    }
  }

  async function followMarks() {
    while (!signal.aborted && !done) {
      const [interval, photo] = [pause(MARKS_EVERY_MS), latest];
      latest = null;
      if (photo) marks = await ask("marks", photo);
      await interval;
    }
  }

  const [photos] = await Promise.all([followOutline().finally(() => (done = true)), followMarks()]);
  return photos;
}
