// Getting a photo: from the camera, a file, the clipboard or a phone.
import { button, field, filePicker, h, put, tick } from "./dom.js";
import { openCamera } from "./live.js";
import { waiting } from "./notices.js";
import { pairPhone } from "./pairing.js";
import { api, say, words } from "./server.js";

export async function captureScreen({ signal }, patientId) {
  const patient = patientId && (await api("GET", `/patients/${patientId}`));
  const stage = h("section", { class: "card capture" });
  let wholeFace = localStorage.wholeFace === "true";
  let camera = new AbortController();
  signal.addEventListener("abort", () => camera.abort());

  async function open(visit) {
    if (patient) await api("PUT", `/visits/${visit}/patient`, { json: { patient: patient.id } });
    if (!signal.aborted) location.hash = `/visit/${visit}`;
  }

  async function analyse(photo) {
    camera.abort();
    put(stage, waiting(words.analysing));
    try {
      await open((await api("POST", "/visits", { photo, query: { whole_face: wholeFace }, refused: words.unreadable })).id);
    } catch (error) {
      rest(error);
    }
  }

  const faceChoice = () => tick(words.whole_face, wholeFace, (on) => (localStorage.wholeFace = wholeFace = on));

  function rest(error) {
    camera.abort();
    put(stage,
      h("div", { class: "welcome" },
        h("img", { src: "/static/icon.svg", alt: "" }),
        h("h1", {}, words.welcome),
        error && h("p", { class: "problems", role: "alert" }, h("b", {}, error.message), error.detail && h("small", {}, error.detail)),
        h("div", { class: "actions" },
          button(words.start_camera, start, "primary"),
          filePicker(words.choose_photo, analyse, { accept: "image/*,.heic,.heif" }),
          button(words.use_phone, () => pairPhone(open))),
        h("p", { class: "soft" }, words.drop, " ", words.private),
        faceChoice()),
      h("ol", { class: "tips" }, ["tip_light", "tip_pose", "tip_wait"].map((tip) => h("li", {}, words[tip]))));
  }

  async function start() {
    camera.abort();
    const { signal: running } = (camera = new AbortController());
    put(stage, waiting(words.loading));
    try {
      const live = await openCamera({ deviceId: localStorage.camera, wholeFace: () => wholeFace, signal: running, onPhoto: analyse, onError: rest });
      const devices = (await navigator.mediaDevices.enumerateDevices()).filter((device) => device.kind === "videoinput");
      const options = devices.map((device) => h("option", { value: device.deviceId, selected: device.deviceId === live.deviceId }, device.label));
      const change = ({ target }) => {
        localStorage.camera = target.value;
        start();
      };
      if (running.aborted) return;
      const take = button(words.take_now, live.take, "primary");
      put(stage, live.element,
        h("div", { class: "actions" }, take, button(words.stop_camera, () => rest()), faceChoice(),
          devices.length > 1 && field(words.camera, h("select", { onchange: change }, options))));
      take.focus({ preventScroll: true });
    } catch {
      if (!running.aborted) rest(new Error(words.no_camera));
    }
  }

  const receive = (event) => {
    const [file] = (event.dataTransfer ?? event.clipboardData).files;
    event.preventDefault();
    if (file) analyse(file);
  };
  addEventListener("dragover", (event) => event.preventDefault(), { signal });
  addEventListener("drop", receive, { signal });
  addEventListener("paste", receive, { signal });
  rest();
  return [patient && h("a", { class: "back", href: `#/patient/${patient.id}` }, say("for_patient", patient)), stage];
}
