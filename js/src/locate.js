// Finding the tongue: one look at the whole photo, and another where the tongue is small, doubtful or not alone.

import { Tensor } from "onnxruntime-web";
import { invert, warp } from "./warp.js";

/** @import { InferenceSession } from "onnxruntime-web" */
/** @import { Metadata } from "./metadata.js" */
/** @import { Picture, Point } from "./types.js" */
/** @typedef {InferenceSession.ReturnType} Outputs */
/** @typedef {[number, number, number, number]} Box left, top, right, bottom */

/** @param {Tensor} tensor */
export const numbers = (tensor) => Array.from(/** @type {Float32Array} */ (tensor.data));

/** @param {Tensor} tensor */
export const scalar = (tensor) => numbers(tensor)[0];

/**
 * @param {Tensor} tensor
 * @returns {Point[]}
 */
export function points(tensor) {
  const flat = numbers(tensor);
  return Array.from({ length: flat.length / 2 }, (_, index) => [flat[2 * index], flat[2 * index + 1]]);
}

/**
 * @param {Tensor} outline
 * @returns {Box}
 */
function boxOf(outline) {
  const [xs, ys] = [0, 1].map((axis) => points(outline).map((point) => point[axis]));
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
}

/** @type {(outer: Box, inner: Box) => boolean} */
function holdsMiddleOf([left, top, right, bottom], inner) {
  const [x, y] = [(inner[0] + inner[2]) / 2, (inner[1] + inner[3]) / 2];
  return left < x && x < right && top < y && y < bottom;
}

/**
 * A square `times` as large as a box, as far as the bounds reach.
 * @type {(box: Box, times: number, bounds: Box) => Box}
 */
function around([left, top, right, bottom], times, bounds) {
  const reach = Math.max((Math.max(right - left, bottom - top) * times) / 2, 2);
  const [x, y] = [(left + right) / 2, (top + bottom) / 2];
  return [
    Math.max(x - reach, bounds[0]),
    Math.max(y - reach, bounds[1]),
    Math.min(x + reach, bounds[2]),
    Math.min(y + reach, bounds[3]),
  ];
}

/** @type {(first: number, second: number) => number} */
function meanInLogOdds(first, second) {
  const both = Math.sqrt(first * second);
  return both / (both + Math.sqrt((1 - first) * (1 - second)) + 1e-9);
}

/**
 * @param {InferenceSession} session of locate.onnx
 * @param {Metadata} metadata
 * @param {Picture} photo
 * @param {Box} bounds of all that there is to see
 * @returns {Promise<{ whole: Outputs, tongue: Outputs | null, several: boolean }>}
 */
export async function locate(session, { frame_size: side, thresholds: limits }, photo, bounds) {
  /** @type {(window: Box, mirrored?: boolean) => Promise<Outputs>} */
  function look([left, top, right, bottom], mirrored = false) {
    const extent = [Math.max(right - left, 1), Math.max(bottom - top, 1)];
    const zoom = side / Math.max(...extent);
    const [width, height] = extent.map((length) => Math.max(Math.round(length * zoom), 1));
    const [x, y] = [left, top].map((start) => zoom * (0.5 - start) - 0.5);
    const matrix = [mirrored ? -zoom : zoom, 0, mirrored ? width - 1 - x : x, 0, zoom, y, 0, 0, 1];
    return session.run({
      image: new Tensor("uint8", warp(photo, matrix, width, height, true), [height, width, 3]),
      to_photo: new Tensor("float32", invert(matrix), [3, 3]),
    });
  }

  const whole = await look(bounds);
  const span = scalar(whole.span);
  const small = limits.closer_look_below * Math.max(bounds[2] - bounds[0], bounds[3] - bounds[1]);
  let tongue = whole;
  let probability = scalar(whole.tongue);
  let person = scalar(whole.person);
  const sure = probability >= limits.sure;
  const doubtful = !sure && probability > limits.faintest_tongue;
  if ((doubtful && span < 2 * small) || (sure && limits.worth_a_closer_look < span && span < small)) {
    tongue = await look(around(boxOf(whole.rough_outline), limits.closer_window, bounds));
    probability = Math.min(scalar(tongue.tongue), meanInLogOdds(probability, scalar(tongue.tongue)));
    person = meanInLogOdds(person, scalar(tongue.person));
  } else if (doubtful) {
    probability = meanInLogOdds(probability, scalar((await look(bounds, true)).tongue));
  }
  const found = probability > limits.least_probability && person >= limits.least_person;
  if (!found) return { whole, tongue: null, several: false };
  if (!scalar(whole.rival)) return { whole, tongue, several: false };

  // A closer look at one of two like tongues may have settled on the rival.
  const swapped = holdsMiddleOf(boxOf(tongue.rough_outline), boxOf(whole.rival_outline));
  const rival = boxOf(swapped ? whole.rough_outline : whole.rival_outline);
  const closer = await look(around(rival, limits.rival_window, bounds));
  const seen = boxOf(closer.rough_outline);
  const apart = holdsMiddleOf(rival, seen) && !holdsMiddleOf(boxOf(tongue.rough_outline), seen);
  return { whole, tongue, several: apart && scalar(closer.tongue) >= limits.sure };
}
