// The page that a paired phone sees. Plain HTTP has no WebCrypto, so TweetNaCl seals the photo.
import { Alert, FilePicker, Problems, Tick } from "./controls.js";
import { start } from "./page.js";
import { upload } from "./server.js";
import "./vendor/nacl.js";
import { html, useRef, useState } from "./vendor/preact.js";
import { given, loadWords, words } from "./words.js";

const POLL_MS = 500;
const { secretbox, randomBytes } = self.nacl;
const key = Uint8Array.from(given.get("secret")?.match(/../g) ?? [], (pair) => parseInt(pair, 16));

async function ask(path, options) {
  const response = await fetch(path, { ...options, headers: { authorization: `Bearer ${given.get("token")}` } }).catch(() => null);
  if (response?.ok) return response;
  throw new Error([413, 422].includes(response?.status) ? (await response.json()).detail : words.phone_failed);
}

async function sendSealed(file, part) {
  if (key.length !== secretbox.keyLength) throw new Error(words.phone_failed);
  const nonce = randomBytes(secretbox.nonceLength);
  const body = upload(new Blob([nonce, secretbox(new Uint8Array(await file.arrayBuffer()), nonce, key)]));
  const sealed = new Uint8Array(await (await ask(`/photo?part=${part}&lang=${words.language}`, { method: "POST", body })).arrayBuffer());
  return JSON.parse(new TextDecoder().decode(secretbox.open(sealed.subarray(nonce.length), sealed.subarray(0, nonce.length), key)));
}

function Phone() {
  const [part, setPart] = useState(given.get("part") ?? "tongue");
  const [{ status, problems = [], error }, setState] = useState({});
  const latest = useRef();

  async function send(file) {
    const report = (state) => latest.current === file && setState(state);
    latest.current = file;
    report({ status: words.analysing });
    try {
      const { photo, problems } = await sendSealed(file, part);
      report({ status: words.phone_waiting, problems });
      while (latest.current === file && !(await (await ask(`/shown?photo=${photo}`)).json())) await new Promise((done) => setTimeout(done, POLL_MS));
      report({ status: words.phone_sent, problems });
    } catch (failure) {
      report({ error: failure.message });
    }
  }

  return html`
    <main><section class="card capture">
      <div class="welcome">
        <img src="/static/icon.svg" alt="" /><h1>${words.phone_title}</h1>
        <div class="chips" role="radiogroup" aria-label=${words.part}>
          ${words.parts.map((one) => html`<${Tick} type="radio" name="part" checked=${one === part} onChange=${() => setPart(one)}>${words[`part_${one}`]}<//>`)}
        </div>
        <${Problems} lines=${problems} /><${Alert}>${error}<//>
        <div class="actions">
          <${FilePicker} kind="primary" accept="image/*" capture="environment" onFile=${send}>${problems.length ? words.retake : words.phone_take}<//>
          <${FilePicker} accept="image/*" onFile=${send}>${words.choose_photo}<//>
        </div>
        <p role="status">${status}</p>
      </div>
      <ol class="tips"><li>${words.tip_light}</li><li>${words[`tip_${part}`]}</li></ol>
    </section></main>`;
}

loadWords().then(() => start(Phone));
// Tells the computer that nothing stands between them.
ask("/shown").catch(() => {});
