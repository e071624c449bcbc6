// From probabilities to findings. The rules are Python's, and every value, scale and threshold is the metadata's.

/** @import { Sign } from "./metadata.js" */
/** @import { Finding } from "./types.js" */
/** @typedef {Omit<Finding, "name" | "label">} Grade */
/** @typedef {Record<string, number>} Probabilities */

/** @type {(values: string[], probabilities: Probabilities) => string[]} */
const ranked = (values, probabilities) => values.toSorted((a, b) => (probabilities[b] ?? 0) - (probabilities[a] ?? 0));

/**
 * Take the likeliest value. The candidates are the plausible ones, and any that lie between them on a scale.
 * @param {Sign} sign
 * @param {number} camera
 * @param {number[]} output the probability of each of the sign's values
 * @param {number[]} shipped the shipped head's, which chooses for a custom class that stands for several values
 * @returns {Grade}
 */
export function grade(sign, camera, output, shipped = []) {
  const ours = Object.fromEntries(sign.shipped_values.map((value, index) => [value, shipped[index]]));
  /** @param {string} value */
  const ungrouped = (value) => (Object.hasOwn(sign.groups, value) ? ranked(sign.groups[value], ours)[0] : value);
  const values = [...new Set(sign.values.map(ungrouped))];
  const probabilities = Object.fromEntries(values.map((value) => [value, 0]));
  sign.values.forEach((value, index) => (probabilities[ungrouped(value)] += output[index]));

  const { conformal_threshold: threshold, rated } = sign.calibration[camera];
  const order = ranked(values, probabilities);
  const kept = new Set([order[0], ...order.filter((value) => probabilities[value] >= threshold)]);
  sign.scales.forEach((scale, number) => {
    // Any scale but the first branches from it at its own first value.
    const branches = number > 0 && [...kept].some((value) => !scale.includes(value));
    const first = branches ? 0 : scale.findIndex((value) => kept.has(value));
    for (const value of scale.slice(first, scale.findLastIndex((step) => kept.has(step)) + 1)) kept.add(value);
  });
  return {
    value: order[0],
    candidates: order.filter((value) => kept.has(value)),
    probabilities,
    evidence: rated.map(ungrouped).includes(order[0]) ? "rated" : "agreement",
  };
}

/**
 * The grade, given that it is one of these values.
 * @type {(grade: Grade, values: string[]) => Grade}
 */
function narrowed(grade, values) {
  if (values.includes(grade.value)) return grade;
  const before = grade.probabilities ?? {};
  const [value] = ranked(values, before);
  const total = values.reduce((sum, allowed) => sum + (before[allowed] ?? 0), 0);
  const after = Object.entries(before).map(([key, share]) => [key, values.includes(key) ? share / total : 0]);
  const candidates = [...new Set([value, ...grade.candidates.filter((candidate) => values.includes(candidate))])];
  return { ...grade, value, candidates, probabilities: total ? Object.fromEntries(after) : null };
}

/**
 * Settle contradictions, such as a greasy coating on a bare tongue.
 * @type {(signs: Record<string, Sign>, grades: Record<string, Grade>) => Record<string, Grade>}
 */
export function agreeing(signs, grades) {
  const settled = { ...grades };
  for (const [key, sign] of Object.entries(signs)) {
    if (sign.ordinary.includes(settled[key].value)) continue;
    for (const [other, allowed] of Object.entries(sign.requires)) settled[other] = narrowed(settled[other], allowed);
  }
  return settled;
}
