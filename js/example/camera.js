// Reads a tongue from the camera, frame after frame. Nothing is sent or stored.

import { openReader } from "../src/reader.js";

/** @import { Reading } from "../src/types.js" */

const TRADITIONAL = { loading: "載入中…", usable: "照片可用", note: "僅描述舌象，不作診斷。照片不會離開這部裝置。" };
const WORDS = {
  en: {
    loading: "Loading…",
    usable: "Usable",
    note: "It describes signs and diagnoses nothing. No photo leaves this device.",
  },
  "zh-CN": { loading: "加载中…", usable: "照片可用", note: "仅描述舌象，不作诊断。照片不会离开本设备。" },
  "zh-TW": TRADITIONAL,
  "zh-HK": TRADITIONAL,
};

const [menu] = document.getElementsByTagName("select");
const [canvas] = document.getElementsByTagName("canvas");
const [status] = document.getElementsByTagName("p");
const [table] = document.getElementsByTagName("table");
const [footer] = document.getElementsByTagName("footer");
const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));
const language = () => /** @type {keyof typeof WORDS} */ (menu.value);

/** @param {Reading} reading */
function show({ ok, problems, outline, findings }) {
  document.documentElement.lang = language();
  status.textContent = ok ? WORDS[language()].usable : problems[0].prompt;
  footer.textContent = WORDS[language()].note;
  table.replaceChildren();
  for (const { name, label, value, probabilities } of Object.values(findings)) {
    const row = table.insertRow();
    const percent = probabilities ? `${Math.round(100 * probabilities[value])}%` : "";
    for (const text of [name, label, percent]) row.insertCell().textContent = text;
  }
  context.beginPath();
  for (const [x, y] of outline ?? []) context.lineTo(x + 0.5, y + 0.5);
  context.closePath();
  context.lineWidth = canvas.width / 300;
  context.strokeStyle = ok ? "#2ee6a6" : "#ffc531";
  context.stroke();
}

async function run() {
  const reader = await openReader("../models");
  const video = Object.assign(document.createElement("video"), { muted: true, playsInline: true });
  video.srcObject = await navigator.mediaDevices.getUserMedia({ video: { facingMode: "user", width: 1280 } });
  await video.play();
  for (;;) {
    await new Promise(requestAnimationFrame);
    // A phone that is turned changes its frame's shape.
    Object.assign(canvas, { width: video.videoWidth, height: video.videoHeight });
    context.drawImage(video, 0, 0);
    show(await reader.read(context.getImageData(0, 0, canvas.width, canvas.height), language()));
  }
}

const wanted = navigator.language;
menu.value = Object.hasOwn(WORDS, wanted) ? wanted : wanted.startsWith("zh") ? "zh-CN" : "en";
status.textContent = WORDS[language()].loading;
run().catch((error) => (status.textContent = error.message));
