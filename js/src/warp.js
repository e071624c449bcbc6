// Resampling, as Python does it. A canvas would be quicker to write, but each browser filters in its own way, and
// that moves the grades.

/** @import { Picture } from "./types.js" */
/** @typedef {ArrayLike<number>} Matrix 3 × 3, row by row, acting on (x, y, 1). */

/** @param {Matrix} matrix */
export function invert(matrix) {
  const [a, b, x, c, d, y] = Array.from(matrix);
  const scaled = [d, -b, b * y - d * x, -c, a, c * x - a * y];
  return [...scaled.map((value) => value / (a * d - b * c)), 0, 0, 1];
}

/**
 * Part of a picture at half its size, as RGB.
 * @param {Picture} picture
 * @param {number} left
 * @param {number} top
 * @param {number} width of the result
 * @param {number} height
 * @returns {Picture}
 */
function halve({ data, width: columns, height: rows }, left, top, width, height) {
  const channels = data.length / (columns * rows);
  const below = channels * columns;
  const half = new Uint8Array(3 * width * height);
  for (let y = 0, to = 0; y < height; y++) {
    for (let x = 0, from = (top + 2 * y) * below + left * channels; x < width; x++, from += 2 * channels) {
      for (let at = from; at < from + 3; at++) {
        half[to++] = (data[at] + data[at + channels] + data[at + below] + data[at + below + channels] + 2) >> 2;
      }
    }
  }
  return { data: half, width, height };
}

/**
 * Halve the part of a picture that is needed until interpolation would not alias.
 * @param {Picture} picture
 * @param {number[]} back the map from the result to the picture
 * @param {number} width of the result
 * @param {number} height
 * @returns {[Picture, number[]]} the smaller picture, and the map to that
 */
function reduce(picture, back, width, height) {
  const [a, b, x, c, d, y] = back;
  const halvings = Math.floor(Math.log2(Math.abs(a * d - b * c)) / 2 + 0.3);
  if (halvings < 1) return [picture, back];
  const step = 2 ** halvings;
  /** @type {(across: number, down: number, offset: number, side: number) => [number, number]} */
  const needed = (across, down, offset, side) => {
    const corners = [-0.5, width - 0.5].flatMap((u) => [-0.5, height - 0.5].map((v) => across * u + down * v + offset));
    const start = Math.floor(Math.max(Math.min(...corners) - step, 0));
    const end = Math.min(Math.floor(Math.max(...corners) + 2 * step), side);
    return [start, Math.floor((end - start) / step)];
  };
  const [left, columns] = needed(a, b, x, picture.width);
  const [top, rows] = needed(c, d, y, picture.height);
  if (columns < 1 || rows < 1) return [picture, back];
  let smaller = halve(picture, left, top, (columns * step) / 2, (rows * step) / 2);
  while (smaller.width > columns) smaller = halve(smaller, 0, 0, smaller.width / 2, smaller.height / 2);
  const centre = (step - 1) / 2;
  return [smaller, [a, b, x - left - centre, c, d, y - top - centre].map((value) => value / step)];
}

/**
 * What `matrix` maps from a picture into one of this size, as RGB, by bilinear interpolation.
 * @param {Picture} picture
 * @param {Matrix} matrix
 * @param {number} width
 * @param {number} height
 * @param {boolean} extendEdges repeat the picture's edge beyond it, in place of black
 */
export function warp(picture, matrix, width, height, extendEdges = false) {
  const [{ data, width: columns, height: rows }, [a, b, dx, c, d, dy]] = reduce(picture, invert(matrix), width, height);
  const channels = data.length / (columns * rows);
  // It rounds halves to even, as OpenCV does.
  const warped = new Uint8ClampedArray(3 * width * height);
  for (let v = 0, to = 0; v < height; v++) {
    for (let u = 0; u < width; u++, to += 3) {
      const x = a * u + b * v + dx;
      const y = c * u + d * v + dy;
      const left = Math.floor(x);
      const top = Math.floor(y);
      const toLeft = extendEdges || (left >= 0 && left < columns) ? left + 1 - x : 0;
      const toRight = extendEdges || (left >= -1 && left < columns - 1) ? x - left : 0;
      const toTop = extendEdges || (top >= 0 && top < rows) ? top + 1 - y : 0;
      const toBottom = extendEdges || (top >= -1 && top < rows - 1) ? y - top : 0;
      const first = channels * within(left, columns);
      const second = channels * within(left + 1, columns);
      const upper = channels * columns * within(top, rows);
      const lower = channels * columns * within(top + 1, rows);
      for (let channel = 0; channel < 3; channel++) {
        warped[to + channel] =
          toTop * (toLeft * data[upper + first + channel] + toRight * data[upper + second + channel]) +
          toBottom * (toLeft * data[lower + first + channel] + toRight * data[lower + second + channel]);
      }
    }
  }
  return new Uint8Array(warped.buffer);
}

/** @type {(index: number, count: number) => number} */
const within = (index, count) => (index < 0 ? 0 : index < count ? index : count - 1);
