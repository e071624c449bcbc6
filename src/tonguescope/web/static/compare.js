// Two visits side by side.
import { h, table } from "./dom.js";
import { picture } from "./picture.js";
import { numberOf } from "./plot.js";
import { api, dateOf, words } from "./server.js";

export async function compareScreen(_, first, second) {
  const { visits, changes } = await api("GET", "/comparison", { query: { first, second } });
  const patient = await api("GET", `/patients/${visits[0].patient}`);
  const dates = visits.map((visit) => dateOf(visit.taken));
  const names = new Map(visits.flatMap((visit) => visit.rows.map((row) => [row.key, row.name])));
  const row = (notable, name, ...cells) => h("tr", { class: notable && "notable" }, h("th", { scope: "row" }, name), cells.map((cell) => h("td", {}, cell)));
  const change = ({ measure, before, after, verdict }) => {
    const changed = ["more", "less"].includes(verdict);
    return row(changed, words.tracked[measure].name, numberOf(measure, before), numberOf(measure, after), h("span", { class: changed ? "seen" : "soft" }, words[verdict]));
  };
  const finding = ([key, name]) => row(false, name, ...visits.map((visit) => visit.rows.find((found) => found.key === key)?.seen ?? "–"));
  return [
    h("a", { class: "back", href: `#/patient/${patient.id}` }, patient.name),
    h("div", { class: "pair" }, visits.map((visit, i) =>
      h("figure", {}, picture(visit), h("figcaption", {}, h("a", { href: `#/visit/${visit.id}` }, dates[i]), h("p", {}, visit.description))))),
    h("section", { class: "card" }, table([words.measure, ...dates, words.change], changes.map(change))),
    h("section", { class: "card" }, table([words.finding, ...dates], [...names].map(finding))),
  ];
}
