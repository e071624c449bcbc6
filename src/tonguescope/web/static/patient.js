// One patient: their visits, and their measures over time.
import { button, h, tick } from "./dom.js";
import { confirmDeletion, refresh } from "./notices.js";
import { patientForm } from "./patients.js";
import { plot } from "./plot.js";
import { api, dateOf, say, words } from "./server.js";

function timeline(visits) {
  const picked = new Set(visits.slice(-2).map((visit) => visit.id));
  const compare = button(words.compare, () => (location.hash = `/compare/${[...picked].join("/")}`));
  const toggle = (id) => (on) => {
    picked[on ? "add" : "delete"](id);
    compare.disabled = picked.size !== 2;
  };
  const entry = (visit) =>
    h("li", {},
      h("a", { href: `#/visit/${visit.id}` }, h("img", { src: `/api/visits/${visit.id}/thumbnail`, alt: "", loading: "lazy" }),
        h("span", {}, h("b", {}, dateOf(visit.taken)), visit.description || words.unusable,
          visit.intake.length > 0 && h("small", {}, `${words.intake}: ${visit.intake.map((name) => words[name]).join(", ")}`))),
      visits.length > 1 && tick("", picked.has(visit.id), toggle(visit.id), { "aria-label": `${words.compare}: ${dateOf(visit.taken)}` }));
  return [
    h("ol", { class: "timeline" }, visits.toReversed().map(entry)),
    visits.length > 1 && h("div", { class: "actions" }, compare, h("span", { class: "soft" }, words.pick_two)),
  ];
}

function trends(plots) {
  const drawn = Object.entries(plots).filter(([, points]) => points.length > 1);
  return drawn.length > 0 && [
    h("h2", {}, words.over_time),
    h("div", { class: "plots" }, drawn.map(([name, points]) => plot(name, points))),
    h("p", { class: "soft" }, words.noise_band, " ", words.color_needs_chart),
  ];
}

export async function patientScreen(_, id) {
  const [patient, { visits, plots }] = await Promise.all([api("GET", `/patients/${id}`), api("GET", `/patients/${id}/history`)]);
  const edit = () => patientForm(words.edit, patient, (json) => api("PUT", `/patients/${id}`, { json }).then(refresh));
  const remove = () => confirmDeletion(say("delete_patient", patient), async () => {
    await api("DELETE", `/patients/${id}`);
    location.hash = "/patients";
  });
  return [
    h("div", { class: "bar" },
      h("div", {}, h("h1", {}, patient.name), h("span", { class: "soft" }, patient.number)),
      h("div", { class: "actions" }, button(words.edit, edit, "quiet"), button(words.delete, remove, "quiet"),
        h("a", { class: "button primary", href: `#/capture/${id}` }, words.new_visit))),
    patient.note && h("p", { class: "note" }, patient.note),
    h("section", { class: "card" }, h("h2", {}, words.visits), visits.length ? timeline(visits) : h("p", { class: "empty" }, words.no_visits)),
    trends(plots),
  ];
}
