// The first screen, where a rater gives their name, and the agreement tables.

import { ask, fill, h, say, setup, words } from "./page.js";
import { Sitting } from "./sitting.js";

document.documentElement.lang = setup.htmlLang;
document.title = words.title;

function show(...children) {
  document.onkeydown = (event) => {
    if (event.key === "Escape") home();
  };
  fill(document.body, h("main", {}, children));
}

function home(message = "") {
  const name = h("input", { required: true, maxLength: 40, autocomplete: "off" });
  const alert = h("p", { className: "alert", role: "alert" }, message);
  const begin = async (rater, settling) => {
    try {
      const progress = await (await ask("tasks", { rater, settling })).json();
      if (!setup.raters.includes(progress.rater)) setup.raters.push(progress.rater);
      new Sitting(progress, settling, home);
    } catch (error) {
      alert.textContent = error.message;
    }
  };
  const onsubmit = (event) => {
    event.preventDefault();
    begin(name.value, event.submitter?.name === "settle");
  };
  const choose = (rater) => {
    name.value = rater;
    name.focus();
  };
  const languages = Object.entries(setup.languages).map(([tag, text]) => h("a", { href: `/?lang=${tag}` }, text));
  show(
    h("form", { className: "card start", onsubmit },
      h("h1", {}, words.title),
      h("p", {}, say("intro", { count: setup.photos })),
      h("label", {}, words.name, name),
      h("div", { className: "row" },
        h("button", { className: "primary" }, words.start),
        h("button", { name: "settle" }, words.settle),
        h("button", { type: "button", name: "report", onclick: () => report().catch((error) => home(error.message)) }, words.report)),
      alert,
      setup.raters.length > 0 && h("div", { className: "row soft" }, words.raters,
        setup.raters.map((rater) => h("button", { type: "button", className: "chip", onclick: () => choose(rater) }, rater))),
      h("nav", { className: "row soft", ariaLabel: words.language }, languages)));
  name.focus();
}

async function report() {
  const tables = await (await ask("agreement")).json();
  const back = h("button", { onclick: () => home() }, words.home);
  show(
    h("div", { className: "row spread" }, h("h1", {}, words.report), back),
    h("p", { className: "soft" }, tables.length > 1 ? words.report_note : words.too_early),
    tables.map(({ key, title, header, rows }) =>
      h("section", { className: "card", id: key },
        h("h2", {}, title),
        h("table", {},
          h("tr", {}, header.map((cell) => h("th", { scope: "col" }, cell))),
          rows.map((row) => h("tr", {}, row.map((cell) => h("td", {}, cell))))))));
  back.focus();
}

home();
