// The link to a phone. It belongs to this tab and to one visit, and ends when that visit is kept or left.
import { Alert, Button, Choices, Dialog, Field, Select } from "./controls.js";
import { showDraft } from "./drafts.js";
import { route } from "./navigation.js";
import { toast } from "./notices.js";
import { redraw } from "./page.js";
import { api } from "./server.js";
import { html } from "./vendor/preact.js";
import { words } from "./words.js";

const POLL_MS = 600;
const BLOCKED_AFTER_MS = 30_000;
let pairing = null;

export function endPairing() {
  if (pairing) fetch(`/api/phones/${pairing.id}`, { method: "DELETE", keepalive: true }).catch(() => {});
  pairing = null;
  redraw();
}

function belongsHere({ origin, draft }) {
  return draft ? (route.screen === "visit" ? route.ids[0] : route.draft) === draft : route.hash === origin.hash;
}

async function poll(own) {
  const shown = !document.hidden && document.querySelector(`[data-loaded="${own.photo}"]`) ? own.photo : null;
  const { on, reached, visit, photo } = await api("POST", `/phones/${own.id}`, { json: { shown } }).catch(() => ({ on: true }));
  if (pairing !== own) return;
  if (!belongsHere(own)) return endPairing();
  Object.assign(own, { on, reached });
  if (photo && photo !== own.photo) {
    own.photo = photo;
    own.draft = await showDraft(visit, photo, own.origin, true).catch((error) => toast(error.message, { error: true }));
  }
  redraw();
  if (on) setTimeout(poll, POLL_MS, own);
}

export async function startPairing(part, address = null) {
  const origin = route;
  const started = await api("POST", "/phones", { json: { address }, query: { part } });
  endPairing();
  pairing = { ...started, origin, part, on: true, since: Date.now() };
  poll(pairing);
}

export function PhoneState() {
  if (!pairing) return null;
  const { on, reached, photo, since, url, code, part, address, addresses } = pairing;
  if (photo) return on && html`<${Button} class="quiet paired" title=${words.phone_connected} onClick=${endPairing}>${words.phone_stop}<//>`;
  const options = addresses.map((choice) => [choice, choice]);
  return html`
    <${Dialog} title=${words.use_phone} onClose=${endPairing}>
      <div class="pairing">
        ${on ? html`
          <p role="status">${reached ? words.phone_connected : words.phone_steps}</p>
          <img src=${code} alt=${words.phone_code} data-url=${url} />
          <${Alert}>${!reached && Date.now() - since > BLOCKED_AFTER_MS && words.phone_blocked}<//>
          ${options.length > 1 && html`<${Field} label=${words.network}><${Select} options=${options} value=${address} onChange=${(chosen) => startPairing(part, chosen)} /><//>`}`
        : html`<p>${words.phone_expired}</p><${Button} onClick=${() => startPairing(part, address)}>${words.retry}<//>`}
      </div>
      <${Choices} onClose=${endPairing} />
    <//>`;
}

addEventListener("pagehide", endPairing);
