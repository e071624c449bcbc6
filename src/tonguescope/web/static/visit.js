// One result: the photo and its layers, the findings, and the practitioner's last word.
import { button, dialog, dot, field, h, put, table, tick } from "./dom.js";
import { confirmDeletion, refresh, toast } from "./notices.js";
import { editOutline } from "./outline.js";
import { patientFinder } from "./patients.js";
import { picture } from "./picture.js";
import { api, dateOf, language, say, words } from "./server.js";

const INTAKE = ["food", "drink", "brushing"];
const TYPING_PAUSE_MS = 600;

function print(visit) {
  document.querySelector("iframe")?.remove();
  const src = `/api/visits/${visit.id}/report?lang=${language}`;
  document.body.append(h("iframe", { src, title: words.title, tabindex: -1, onload: ({ target }) => target.contentWindow.print() }));
}

export async function visitScreen(_, id) {
  let visit = await api("GET", `/visits/${id}`);
  const patient = visit.patient && (await api("GET", `/patients/${visit.patient}`));
  const [figure, findings] = [h("section", { class: "figure" }), h("div", { class: "findings" })];
  const hidden = new Set(["fissure_area"]);
  let whole = visit.hasFace;
  let saving = Promise.resolve();

  // Changes go one after another, each on top of the last, so that none is lost.
  function review(change) {
    const done = saving.then(async () => {
      visit = await api("PUT", `/visits/${id}/review`, { json: { ...visit.review, ...change } });
      if (patient) toast(words.stored);
    });
    saving = done.catch(() => {});
    return done;
  }

  async function correct(change) {
    const focused = document.activeElement.id;
    try {
      await review(change);
    } finally {
      showFigure();
      showFindings();
      document.getElementById(focused)?.focus();
    }
  }

  function showFigure() {
    const drawing = picture(visit, whole);
    const apply = () => visit.layers.forEach(({ key }) => drawing.querySelector(`.layer.${CSS.escape(key)}`).classList.toggle("off", hidden.has(key)));
    const toggle = (key) => (on) => {
      hidden[on ? "delete" : "add"](key);
      apply();
    };
    const zoom = (on) => {
      whole = on;
      showFigure();
      figure.querySelector("#whole").focus();
    };
    apply();
    put(figure, drawing,
      h("div", { class: "chips", role: "group", "aria-label": words.layers },
        visit.layers.map(({ key, name, ink }) => tick([dot(ink), name], !hidden.has(key), toggle(key))),
        visit.box && tick(words.whole_photo, whole, zoom, { id: "whole" })),
      h("div", { class: "actions" }, button(words.fix_outline, showEditor),
        visit.review.outline && button(words.reset_outline, () => correct({ outline: null }), "quiet")));
  }

  function showEditor() {
    const drawing = picture(visit);
    const outline = editOutline(drawing, visit);
    put(figure, drawing, h("p", { class: "soft" }, words.outline_steps),
      h("div", { class: "actions" }, button(words.apply_outline, () => correct({ outline }), "primary"), button(words.cancel, showFigure)));
    drawing.querySelector("circle").focus({ preventScroll: true });
  }

  function light(finding) {
    const layers = [...figure.querySelectorAll(".layer[data-finding]")];
    layers.forEach((layer) => layer.classList.toggle("lit", layer.dataset.finding === finding));
    figure.classList.toggle("lighting", layers.some((layer) => layer.dataset.finding === finding));
  }

  function findingRow(row) {
    const own = visit.review.findings[row.key];
    const grade = ({ target }) => correct({ findings: { ...visit.review.findings, [row.key]: target.value || undefined } });
    const [on, off] = [() => light(row.key), () => light(null)];
    return h("tr", { class: row.notable && "notable", onpointerenter: on, onpointerleave: off, onfocusin: on, onfocusout: off },
      h("th", { scope: "row" }, row.name),
      h("td", {}, h("span", { class: "seen" }, row.swatch && dot(row.swatch), row.seen),
        h("small", {}, [own && row.machine ? say("machine_said", { value: row.machine }) : row.measure, row.evidence].filter(Boolean).join(" · "))),
      h("td", {}, h("select", { id: `grade-${row.key}`, class: own && "own", "aria-label": `${words.your_grade}: ${row.name}`, onchange: grade },
        h("option", { value: "" }, words.agree),
        Object.entries(row.values).map(([value, name]) => h("option", { value, selected: value === own }, name)))));
  }

  function showFindings() {
    put(findings,
      visit.description && h("h1", { class: "description" }, visit.description),
      visit.problems.length > 0 && h("div", { class: "problems", role: "alert" }, h("b", {}, words.unusable),
        visit.problems.map(([name, advice]) => h("p", {}, h("b", {}, name), " ", advice))),
      visit.rows.length > 0 && [
        h("div", { class: "card" }, table([words.finding, words.value, words.your_grade], visit.rows.map(findingRow)),
          h("p", { class: "soft" }, visit.colorNote, " ", words.doubt)),
        h("div", { class: "card" }, h("h2", {}, words.tradition),
          visit.tradition.length ? h("dl", {}, visit.tradition.map(([pattern, reasons]) => [h("dt", {}, pattern), h("dd", {}, reasons)])) : h("p", { class: "soft" }, words.no_tradition)),
      ]);
  }

  function notes() {
    const intake = new Set(visit.review.intake);
    const toggle = (name) => (on) => {
      intake[on ? "add" : "delete"](name);
      review({ intake: [...intake] });
    };
    let typing;
    const save = ({ target }) => {
      clearTimeout(typing);
      if (target.value !== visit.review.note) review({ note: target.value });
    };
    const later = (event) => {
      clearTimeout(typing);
      typing = setTimeout(save, TYPING_PAUSE_MS, event);
    };
    return h("div", { class: "card" }, h("h2", {}, words.intake),
      h("div", { class: "chips" }, INTAKE.map((name) => tick(words[name], intake.has(name), toggle(name)))),
      field(words.note, Object.assign(h("textarea", { rows: 2, maxlength: 5000, oninput: later, onchange: save }), { value: visit.review.note })));
  }

  async function keep() {
    const choose = async (chosen) => {
      await saving;
      await api("PUT", `/visits/${id}/patient`, { json: { patient: chosen.id } });
      toast(words.stored);
      refresh();
    };
    const box = dialog(words.keep, await patientFinder(choose), h("div", { class: "actions" }, button(words.cancel, () => box.close())));
  }

  const remove = () => confirmDeletion(words.delete_visit, async () => {
    await api("DELETE", `/visits/${id}`);
    location.hash = `/patient/${patient.id}`;
  });

  showFigure();
  showFindings();
  return [
    h("div", { class: "bar" },
      h("div", {}, patient ? h("a", { class: "back", href: `#/patient/${patient.id}` }, patient.name) : h("span", { class: "badge" }, words.not_kept), h("span", { class: "soft" }, dateOf(visit.taken))),
      h("div", { class: "actions" },
        h("a", { class: "button", href: `#/capture${patient ? `/${patient.id}` : ""}` }, words.retake),
        button(words.print, () => saving.then(() => print(visit))),
        patient ? button(words.delete, remove, "quiet") : button(words.keep, keep, "primary"))),
    h("div", { class: "split" }, figure, h("section", {}, findings, notes(), h("p", { class: "soft" }, words.limits))),
  ];
}
