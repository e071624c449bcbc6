// The picture, and the boxes on it. Boxes are kept in the upright photo's pixels, whatever part of it is shown.

import { ask, fill, h, setup } from "./page.js";

const STEP = 0.015; // of the picture's width, for each press of an arrow
const NEW_BOX = 0.08;
const SMALLEST_BOX = 0.008;
const RECENT_PICTURES = 12;
const pictures = new Map();

async function fetchPicture(token, whole) {
  const response = await ask(`tasks/${token}/picture`, { whole });
  const image = h("img", { src: URL.createObjectURL(await response.blob()), alt: "", draggable: false });
  await image.decode();
  URL.revokeObjectURL(image.src);
  return { image, window: JSON.parse(response.headers.get("x-window")) };
}

export function pictureOf(token, whole = false) {
  const key = `${token} ${whole}`;
  if (!pictures.has(key)) {
    pictures.set(key, fetchPicture(token, whole));
    pictures.get(key).catch(() => pictures.delete(key));
    if (pictures.size > RECENT_PICTURES) pictures.delete(pictures.keys().next().value);
  }
  return pictures.get(key);
}

export class Stage {
  // `boxes` is a list of { kind, corners }, which is changed in place. `kind` gives the kind of a new box, if any.
  constructor({ image, window }, boxes, kind, onchange) {
    Object.assign(this, { image, window, boxes, kind, onchange });
    [this.width, this.height] = [window[2] - window[0], window[3] - window[1]];
    this.element = h("div", { className: "picture", onpointerdown: (event) => this.drag(event) });
    this.element.style.setProperty("--ratio", this.width / this.height);
    this.draw();
  }

  draw() {
    const frames = this.boxes.map(({ kind, corners: [left, top, right, bottom] }) => {
      const frame = h("div", { className: "box" });
      Object.assign(frame.style, {
        left: `${(100 * (left - this.window[0])) / this.width}%`,
        top: `${(100 * (top - this.window[1])) / this.height}%`,
        width: `${(100 * (right - left)) / this.width}%`,
        height: `${(100 * (bottom - top)) / this.height}%`,
        borderColor: setup.kinds[kind].ink,
      });
      return frame;
    });
    fill(this.element, this.image, frames);
    this.element.classList.toggle("drawable", Boolean(this.kind()));
  }

  changed() {
    this.draw();
    this.onchange();
  }

  pointOf(event) {
    const { left, top, width, height } = this.element.getBoundingClientRect();
    const [x, y] = [(event.clientX - left) / width, (event.clientY - top) / height].map((share) => Math.min(Math.max(share, 0), 1));
    return [this.window[0] + x * this.width, this.window[1] + y * this.height];
  }

  drag(down) {
    if (!this.kind() || down.button) return;
    const [x, y] = this.pointOf(down);
    const box = { kind: this.kind(), corners: [x, y, x, y] };
    this.boxes.push(box);
    this.element.setPointerCapture(down.pointerId);
    this.element.onpointermove = (event) => {
      const [toX, toY] = this.pointOf(event);
      box.corners = [Math.min(x, toX), Math.min(y, toY), Math.max(x, toX), Math.max(y, toY)];
      this.draw();
    };
    this.element.onpointerup = this.element.onpointercancel = () => {
      this.element.onpointermove = this.element.onpointerup = this.element.onpointercancel = null;
      const [left, top, right, bottom] = box.corners;
      const isClick = Math.min(right - left, bottom - top) < SMALLEST_BOX * this.width;
      if (isClick && this.boxes.includes(box)) this.boxes.splice(this.boxes.indexOf(box), 1);
      this.changed();
    };
  }

  add() {
    const [x, y, reach] = [this.window[0] + this.width / 2, this.window[1] + this.height / 2, (NEW_BOX * this.width) / 2];
    this.boxes.push({ kind: this.kind(), corners: [x - reach, y - reach, x + reach, y + reach] });
    this.changed();
  }

  remove() {
    this.boxes.pop();
    this.changed();
  }

  // Move the last box by a step, or only its bottom right corner.
  nudge([across, down], resize) {
    const box = this.boxes.at(-1);
    if (!box) return;
    const [left, top, right, bottom] = box.corners.map((at, index) => (resize && index < 2 ? at : at + STEP * this.width * (index % 2 ? down : across)));
    const overlaps = right > this.window[0] && bottom > this.window[1] && left < this.window[2] && top < this.window[3];
    if (overlaps && Math.min(right - left, bottom - top) >= SMALLEST_BOX * this.width) box.corners = [left, top, right, bottom];
    this.draw();
  }
}
