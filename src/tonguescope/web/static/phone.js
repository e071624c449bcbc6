// The page that a paired phone sees.
import { filePicker, h, put } from "./dom.js";
import { token, words } from "./server.js";

const status = h("p", { role: "status" });

async function send(file) {
  status.textContent = words.analysing;
  const body = new FormData();
  body.append("photo", file);
  const response = await fetch("/photo", { method: "POST", body, headers: { authorization: `Bearer ${token}` } }).catch(() => null);
  status.textContent = response?.ok ? words.phone_sent : [413, 422].includes(response?.status) ? words.unreadable : words.phone_failed;
}

put(document.querySelector("main"),
  h("section", { class: "card capture" },
    h("div", { class: "welcome" }, h("img", { src: "/static/icon.svg", alt: "" }), h("h1", {}, words.phone_title),
      h("div", { class: "actions" },
        filePicker(words.phone_take, send, { accept: "image/*", capture: "environment", kind: "primary" }),
        filePicker(words.choose_photo, send, { accept: "image/*" })),
      status),
    h("ol", { class: "tips" }, ["tip_light", "tip_pose"].map((tip) => h("li", {}, words[tip])))));
