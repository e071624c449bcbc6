// The code that lets a phone send a photo. The computer listens on the network only while it shows.
import { button, dialog, field, h, put } from "./dom.js";
import { api, words } from "./server.js";

const POLL_MS = 700;

export async function pairPhone(onVisit) {
  const content = h("div", { class: "pairing" });

  async function start(address) {
    const pairing = await api("POST", "/phone", { json: { address } });
    const options = pairing.addresses.map((choice) => h("option", { selected: choice === pairing.address }, choice));
    put(content, h("p", {}, words.phone_steps), h("img", { src: pairing.code, alt: pairing.url }),
      options.length > 1 && field(words.network, h("select", { onchange: ({ target }) => start(target.value) }, options)));
  }

  await start(null);
  const box = dialog(words.use_phone, content, h("div", { class: "actions" }, button(words.close, () => box.close())));
  const stop = () => fetch("/api/phone", { method: "DELETE", keepalive: true });
  addEventListener("pagehide", stop, { once: true });
  const poll = setInterval(async () => {
    const { on, visit } = await api("POST", "/phone/next");
    if (visit) onVisit(visit);
    else if (!on) put(content, h("p", {}, words.phone_expired), button(words.retry, () => start(null)));
  }, POLL_MS);
  box.addEventListener("close", () => {
    clearInterval(poll);
    stop();
  });
}
