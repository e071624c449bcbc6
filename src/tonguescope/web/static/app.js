// The frame of the page, and which screen is in it.
import { captureScreen } from "./capture.js";
import { compareScreen } from "./compare.js";
import { button, field, form, h, put } from "./dom.js";
import { refresh, toast, waiting } from "./notices.js";
import { patientScreen } from "./patient.js";
import { patientsScreen } from "./patients.js";
import { api, language, token, words } from "./server.js";
import { settingsScreen } from "./settings.js";
import { visitScreen } from "./visit.js";

const SCREENS = { capture: captureScreen, visit: visitScreen, patients: patientsScreen, patient: patientScreen, compare: compareScreen, settings: settingsScreen };
const TAB_OF = { patient: "patients", compare: "patients" };
const main = document.querySelector("main");
let leaving = new AbortController();

function switchLanguage() {
  localStorage.language = language === "zh" ? "en" : "zh";
  location.reload();
}

function showHeader(screen, lock) {
  const tab = (name) => h("a", { href: `#/${name}`, "aria-current": (TAB_OF[screen] ?? screen) === name && "page" }, words[name]);
  put(
    document.querySelector("header"),
    h("span", { class: "brand" }, h("img", { src: "/static/icon.svg", alt: "" }), h("span", {}, "tonguescope")),
    h("nav", {}, ["capture", "patients", "settings"].map(tab)),
    lock?.hasPassword && lock.open && button(words.lock, () => api("DELETE", "/session").then(refresh), "quiet"),
    button(language === "zh" ? "English" : "中文", switchLanguage, "quiet"),
  );
}

const lockScreen = () =>
  h("section", { class: "card narrow" }, h("h1", {}, words.locked),
    form((json) => api("POST", "/session", { json, refused: words.wrong_password }).then(refresh),
      field(words.password, h("input", { name: "password", type: "password", autofocus: true, autocomplete: "current-password" })),
      h("button", { class: "primary" }, words.unlock)));

async function show() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  document.querySelectorAll("dialog").forEach((open) => open.close());
  const [, asked, ...ids] = location.hash.split("/");
  const name = Object.hasOwn(SCREENS, asked) ? asked : "capture";
  put(main, waiting(words.loading));
  let screen, lock;
  try {
    lock = await api("GET", "/lock");
    screen = lock.open ? await SCREENS[name]({ signal, lock }, ...ids.map(encodeURIComponent)) : lockScreen();
  } catch (error) {
    screen = h("div", { class: "empty", role: "alert" }, h("h1", {}, error.message), error.detail, button(words.retry, refresh));
  }
  if (signal.aborted) return;
  showHeader(name, lock);
  put(main, screen);
  (main.querySelector("[autofocus]") ?? main).focus({ preventScroll: true });
  scrollTo(0, 0);
}

if (token) {
  document.cookie = `tonguescope_token=${token}; path=/; samesite=strict`;
  history.replaceState(null, "", "/");
}
addEventListener("hashchange", show);
addEventListener("unhandledrejection", ({ reason }) => (reason.status === 423 ? refresh() : toast(reason.message, reason.detail, "error")));
showHeader();
show();
