// One measure over time.
import { html } from "./vendor/preact.js";
import { dateOf, say, words } from "./words.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [240, 104, 38, 232, 8, 74];

export const numberOf = (name, value) =>
  value == null ? "–" : words.tracked[name].percent ? `${Math.round(100 * value)}%` : `${+value.toFixed(words.tracked[name].noise < 1 ? 2 : 1)}`;

// In place of a number, `values` has the reason why a visit is left out.
export function Plot({ name, values, visits }) {
  const { name: title, noise, color } = words.tracked[name];
  const all = values.map((value, i) => ({ value, time: Date.parse(visits[i].taken) }));
  const [points, gaps] = [true, false].map((kept) => all.filter(({ value }) => Number.isFinite(value) === kept));
  const numbers = points.map((point) => point.value);
  const band = [Math.max(numbers[0] - noise, color ? -Infinity : 0), numbers[0] + noise];
  const [low, high] = [Math.min(band[0], ...numbers), Math.max(band[1], ...numbers)];
  const [first, last] = [all[0].time, all.at(-1).time];
  const x = (time) => LEFT + ((RIGHT - LEFT) * (time - first)) / (last - first || 1);
  const y = (value) => BOTTOM - ((BOTTOM - TOP) * (value - low)) / (high - low);
  const text = (at, height, anchor, content) => html`<text x=${at} y=${height} text-anchor=${anchor}>${content}</text>`;
  const reasons = [...new Set(gaps.map(({ value }) => words[value]))].join(words.and);
  return html`
    <figure class="card plot">
      <figcaption>${title}<b>${numberOf(name, numbers.at(-1))}</b></figcaption>
      <svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="${title}${words.colon}${numbers.map((value) => numberOf(name, value)).join(words.and)}">
        <rect x=${LEFT} width=${RIGHT - LEFT} y=${y(band[1])} height=${y(band[0]) - y(band[1])} />
        <polyline points=${points.map(({ time, value }) => `${x(time)},${y(value)}`).join(" ")} />
        ${points.map(({ time, value }) => html`<circle cx=${x(time)} cy=${y(value)} r=${points.length > 20 ? 1.6 : 3}><title>${dateOf(time)}${words.colon}${numberOf(name, value)}</title></circle>`)}
        ${gaps.map(({ time, value }) => html`<text class="gap" x=${x(time)} y=${BOTTOM + 12} text-anchor="middle">×<title>${dateOf(time)}${words.colon}${words[value]}</title></text>`)}
        ${[low, high].map((value) => text(LEFT - 7, y(value) + 4, "end", numberOf(name, value)))}
        ${text(LEFT, HEIGHT - 4, "start", dateOf(first, false))}${text(RIGHT, HEIGHT - 4, "end", dateOf(last, false))}
      </svg>
      ${gaps.length > 0 && html`<small>${say("left_out", { count: gaps.length, reasons })}</small>`}
    </figure>`;
}
