// The frame of the page, and which screen is in it.
import { CaptureScreen } from "./capture.js";
import { CompareScreen } from "./compare.js";
import { Absent, Alert, Button, Confirm, Select, useDialog } from "./controls.js";
import { lock, LockScreen, session, watch } from "./lock.js";
import { hasUnsaved, places, route } from "./navigation.js";
import { Frames, openFrame, Toast, toast, Unsaved } from "./notices.js";
import { redraw, start } from "./page.js";
import { PhoneState } from "./pairing.js";
import { PatientScreen } from "./patient.js";
import { PatientsScreen } from "./patients.js";
import { api } from "./server.js";
import { SettingsScreen } from "./settings.js";
import { html, useLayoutEffect, useRef } from "./vendor/preact.js";
import { VisitScreen } from "./visit.js";
import { given, loadWords, words } from "./words.js";

const SCREENS = { capture: CaptureScreen, visit: VisitScreen, patients: PatientsScreen, patient: PatientScreen, compare: CompareScreen, settings: SettingsScreen };
const TAB_OF = { patient: "patients", compare: "patients" };
const YEAR_SECONDS = 365 * 24 * 3600;
let hasQuit = false;

async function switchLanguage(tag) {
  await loadWords(tag).catch(() => Promise.reject(new Error(words.offline)));
  localStorage.language = tag;
  redraw();
}

function Header() {
  const [dialog, open] = useDialog();
  const quit = () => api("POST", "/quit").then(() => ((hasQuit = true), redraw()));
  const askToQuit = () => open((close) => html`
    <${Confirm} question=${words.quit_question} label=${words.quit} onYes=${quit} onClose=${close}><${Alert}>${hasUnsaved() && words.leave_unsaved}<//><//>`);
  const tab = (name) => html`
    <a href="#/${name}" aria-current=${(TAB_OF[route.screen] ?? route.screen) === name ? "page" : null} onClick=${() => places.delete(`#/${name}`)}>${words[name]}</a>`;
  return html`
    <header>
      <span class="brand"><img src="/static/icon.svg" alt="" /><span>tonguescope</span></span>
      <nav>${["capture", "patients", "settings"].map(tab)}<a href="/help?lang=${words.language}" target="_blank">${words.help}</a></nav>
      <${PhoneState} />
      <${Select} class="quiet" aria-label=${words.language_menu} options=${Object.entries(words.languages)} value=${words.language} onChange=${switchLanguage} />
      ${session.hasPassword && session.open && html`<${Button} class="quiet" onClick=${lock}>${words.lock}<//>`}
      <${Button} class="quiet" onClick=${askToQuit}>${words.quit}<//>
      ${dialog}
    </header>`;
}

function Main() {
  const element = useRef();
  const Screen = Object.hasOwn(SCREENS, route.screen) ? SCREENS[route.screen] : CaptureScreen;
  useLayoutEffect(() => {
    openFrame("print", null);
    if (!element.current.contains(document.activeElement)) element.current.focus({ preventScroll: true });
  }, [route.path]);
  return html`
    <main tabindex="-1" ref=${element}>
      ${session.notices.map((notice) => html`<${Alert}>${notice}<//>`)}
      <${Screen} key=${Screen === CaptureScreen ? route.hash : route.path} ...${route} />
    </main>
    <${Unsaved} />
    <${Frames} />`;
}

function App() {
  if (hasQuit) return html`<main><p class="empty" role="status">${words.quit_done}</p></main>`;
  const closed = session.known ? html`<${LockScreen} />` : html`<${Absent} error=${session.error} />`;
  return html`<${Header} />${session.open ? html`<${Main} />` : html`<main>${closed}</main>`}<${Toast} />`;
}

if (given.has("key")) {
  document.cookie = `tonguescope_key=${encodeURIComponent(given.get("key"))}; path=/api; samesite=strict; max-age=${YEAR_SECONDS}`;
  history.replaceState(null, "", "/");
}
addEventListener("unhandledrejection", ({ reason }) => reason.status === 423 || toast(reason.status === undefined && reason.constructor !== Error ? words.failed : reason.message, { error: true }));
loadWords().then(() => {
  start(App);
  watch();
});
