// The camera's picture with the outline and marks on it. It takes the sharpest steady frame by itself.
import { h, put, svg } from "./dom.js";
import { polygons } from "./picture.js";
import { api, words } from "./server.js";

const SENT_SIDE = 640; // pixels
const STEADY_MS = 1500;
const MOST_DRIFT = 0.05; // of the tongue's width
const MARKS_EVERY_MS = 90;
const ADVICE_FRAMES = 6; // advice must hold this long before it shows, or it would flicker

const jpeg = (canvas, quality) => new Promise((done) => canvas.toBlob(done, "image/jpeg", quality));
const pause = (ms) => new Promise((done) => setTimeout(done, ms));
const copy = (source, canvas) => canvas.getContext("2d", { willReadFrequently: true }).drawImage(source, 0, 0, canvas.width, canvas.height);

export async function openCamera({ deviceId, wholeFace, signal, onPhoto, onError }) {
  const stream = await navigator.mediaDevices.getUserMedia({ video: { deviceId, width: { ideal: 1920 }, height: { ideal: 1080 } } });
  const stop = () => stream.getTracks().forEach((track) => track.stop());
  signal.addEventListener("abort", stop);
  if (signal.aborted) stop();
  const video = Object.assign(h("video", { playsinline: true }), { srcObject: stream, muted: true });
  await video.play();

  const shrink = Math.min(1, SENT_SIDE / Math.max(video.videoWidth, video.videoHeight));
  const canvas = (zoom) => h("canvas", { width: Math.round(video.videoWidth * zoom), height: Math.round(video.videoHeight * zoom) });
  const small = canvas(shrink);
  const outline = svg("polygon");
  const marks = svg("g");
  const advice = h("p", { class: "advice", role: "status" }, words.prompts.no_face);
  const progress = h("progress", { max: STEADY_MS, value: 0, "aria-label": words.hold_still });
  const overlay = svg("svg", { viewBox: `0 0 ${small.width} ${small.height}`, "aria-hidden": "true" }, svg("g", { class: "layer live" }, outline), marks);
  const element = h("div", { class: "stage" }, h("div", { class: "mirror" }, video, overlay), advice, progress);

  let latest, markedBox, steady, best, pending = { count: 0 };

  function advise(text) {
    pending = { text, count: pending.text === text ? pending.count + 1 : 1 };
    if (pending.count === ADVICE_FRAMES) advice.textContent = text;
  }

  function draw({ outline: points = [], box, problems }) {
    outline.setAttribute("points", points.join(" "));
    element.classList.toggle("good", !problems.length);
    advise(problems.length ? words.prompts[problems[0]] : words.hold_still);
    if (!box) put(marks);
    // Marks come less often than the outline, so they ride along with it.
    else if (markedBox) marks.setAttribute("transform", `translate(${[0, 1].map((i) => (box[i] + box[i + 2] - markedBox[i] - markedBox[i + 2]) / 2)})`);
  }

  // Gives the best frame once the tongue has been usable and still for long enough.
  function settle({ box, problems, sharpness }, frame) {
    const drifted = steady && box?.some((edge, i) => Math.abs(edge - steady.box[i]) > MOST_DRIFT * (box[2] - box[0]));
    if (problems.length || drifted) steady = best = null;
    if (!problems.length) {
      steady ??= { box, since: performance.now() };
      if (!best || sharpness > best.sharpness) best = { sharpness, frame };
    }
    progress.value = steady ? performance.now() - steady.since : 0;
    return progress.value >= STEADY_MS && best.frame;
  }

  async function finish(frame) {
    const full = canvas(1);
    copy(frame, full);
    const photo = await jpeg(full, 0.97);
    if (!signal.aborted) onPhoto(photo);
  }

  async function followOutline() {
    const frames = [canvas(1), canvas(1)];
    let next;
    const expect = () => (next = new Promise((done) => video.requestVideoFrameCallback(done)));
    for (expect(); !signal.aborted; ) {
      await next;
      expect();
      // The frame that was judged is the one that is kept.
      const frame = frames.find((free) => free !== best?.frame);
      copy(video, frame);
      copy(frame, small);
      const photo = await jpeg(small, 0.85);
      const seen = await api("POST", "/live/outline", { photo, query: { whole_face: wholeFace() } });
      latest = seen.box && photo;
      draw(seen);
      const chosen = settle(seen, frame);
      if (chosen) return finish(chosen);
    }
  }

  async function followMarks() {
    while (!signal.aborted) {
      const interval = pause(MARKS_EVERY_MS);
      if (latest) {
        const photo = latest;
        latest = null;
        const seen = await api("POST", "/live/marks", { photo });
        markedBox = seen.box;
        put(marks, polygons(seen.layers));
      }
      await interval;
    }
  }

  Promise.all([followOutline(), followMarks()]).catch((error) => signal.aborted || onError(error));
  return { element, take: () => finish(video), deviceId: stream.getVideoTracks()[0].getSettings().deviceId };
}
