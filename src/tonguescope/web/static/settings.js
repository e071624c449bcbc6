// Calibration, backup, labels and the password.
import { field, filePicker, form, h } from "./dom.js";
import { refresh, toast } from "./notices.js";
import { api, say, words } from "./server.js";

const card = (name, ...children) => h("section", { class: "card" }, h("h2", {}, words[name]), h("p", { class: "soft" }, words[`${name}_steps`]), children);
const download = (path, label) => h("a", { class: "button", href: `/api/${path}`, download: true }, label);

function saved() {
  toast(words.stored);
  refresh();
}

function calibration({ profiles, active }) {
  const name = h("input", { maxlength: 60, value: `${words.camera} ${profiles.length + 1}`, required: true });
  const choice = (value, label) =>
    h("label", { class: "tick" },
      h("input", { type: "radio", name: "profile", checked: value === active, onchange: () => api("PUT", "/profiles/active", { json: { name: value } }).then(() => toast(words.stored)) }), label);
  const calibrate = (photo) => api("POST", "/profiles", { photo, query: { name: name.value }, refused: words.chart_failed }).then(saved);
  return card("calibration",
    h("div", { class: "chips" }, choice(null, words.no_profile), profiles.map((profile) => choice(profile.name, `${profile.name} (ΔE ${profile.error})`))),
    field(words.device_name, name),
    h("div", { class: "actions" }, filePicker(words.chart_photo, calibrate, { accept: "image/*,.heic,.heif", id: "chart" })));
}

function password({ hasPassword }) {
  const secret = (name, label) => field(label, h("input", { name, type: "password", maxlength: 200, autocomplete: name === "old" ? "current-password" : "new-password" }));
  const change = async ({ old = "", chosen, again }) => {
    if (chosen !== again) throw new Error(words.passwords_differ);
    await api("PUT", "/password", { json: { old, new: chosen }, refused: words.wrong_password });
    saved();
  };
  return card("password", form(change, hasPassword && secret("old", words.old_password), secret("chosen", words.new_password), secret("again", words.repeat_password),
    h("div", { class: "actions" }, h("button", {}, words.save))));
}

async function restore(body) {
  toast(words.loading);
  toast(say("restored", await api("POST", "/restore", { body, refused: words.unreadable })));
}

export const settingsScreen = async ({ lock }) => [
  h("h1", {}, words.settings),
  h("div", { class: "settings" },
    calibration(await api("GET", "/profiles")),
    password(lock),
    card("backup", h("div", { class: "actions" }, download("backup", words.download_backup), filePicker(words.restore, restore, { id: "restore" }))),
    card("labels", h("div", { class: "actions" }, download("labels", words.download_labels)))),
  h("a", { href: "/docs" }, words.api_docs),
];
