// One measure over time.
import { h, svg } from "./dom.js";
import { dateOf, words } from "./server.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [300, 130, 44, 288, 10, 104];

export const numberOf = (name, value) =>
  value == null ? "–" : words.tracked[name].percent ? `${Math.round(100 * value)}%` : `${+value.toFixed(words.tracked[name].noise < 1 ? 2 : 1)}`;

export function plot(name, points) {
  const { name: title, noise, color } = words.tracked[name];
  const times = points.map(([time]) => Date.parse(time));
  const values = points.map(([, value]) => value);
  const band = [Math.max(values[0] - noise, color ? -Infinity : 0), values[0] + noise];
  const [low, high] = [Math.min(band[0], ...values), Math.max(band[1], ...values)];
  const x = (time) => LEFT + ((RIGHT - LEFT) * (time - times[0])) / (times.at(-1) - times[0] || 1);
  const y = (value) => BOTTOM - ((BOTTOM - TOP) * (value - low)) / (high - low);
  const text = (at, height, anchor, content) => svg("text", { x: at, y: height, "text-anchor": anchor }, content);
  return h("figure", { class: "card plot" }, h("figcaption", {}, title, h("b", {}, numberOf(name, values.at(-1)))),
    svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": `${title}: ${values.map((value) => numberOf(name, value)).join(", ")}` },
      svg("rect", { x: LEFT, width: RIGHT - LEFT, y: y(band[1]), height: y(band[0]) - y(band[1]) }),
      svg("polyline", { points: values.map((value, i) => `${x(times[i])},${y(value)}`).join(" ") }),
      values.map((value, i) => svg("circle", { cx: x(times[i]), cy: y(value), r: 3.5 }, svg("title", {}, `${dateOf(times[i])}: ${numberOf(name, value)}`))),
      [low, high].map((value) => text(LEFT - 8, y(value) + 4, "end", numberOf(name, value))),
      text(LEFT, HEIGHT - 6, "start", dateOf(times[0], false)),
      text(RIGHT, HEIGHT - 6, "end", dateOf(times.at(-1), false))));
}
