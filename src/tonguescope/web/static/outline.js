// Correcting the outline by its points.
import { svg } from "./dom.js";
import { say } from "./server.js";

const HANDLES = 20;
const POINTS = 200;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function circle([width, height]) {
  const radius = Math.min(width, height) / 4;
  return Array.from({ length: POINTS }, (_, i) => (i * 2 * Math.PI) / POINTS).map((angle) => [width / 2 + radius * Math.cos(angle), height / 2 + radius * Math.sin(angle)]);
}

// Adds the editor to a picture, and gives the points, which change as the user works.
export function editOutline(picture, visit) {
  const points = structuredClone(visit.outline ?? circle(visit.size));
  const unit = Math.max(picture.viewBox.baseVal.width, picture.viewBox.baseVal.height) / 100;
  const spacing = points.length / HANDLES;
  const anchors = Array.from({ length: HANDLES }, (_, i) => Math.floor(i * spacing));
  const shape = svg("polygon");

  // Neighbours follow part of the way, so the fine shape, dents included, is kept.
  function move(anchor, step) {
    points.forEach((point, index) => {
      const apart = Math.min(Math.abs(index - anchor), points.length - Math.abs(index - anchor)) / spacing;
      const share = apart < 1 ? (1 + Math.cos(Math.PI * apart)) / 2 : 0;
      for (const axis of [0, 1]) point[axis] = Math.min(Math.max(point[axis] + share * step[axis], 0), visit.size[axis] - 1);
    });
    draw();
  }

  const handles = anchors.map((anchor, number) =>
    svg("circle", {
      r: 1.6 * unit, tabindex: 0, role: "button", "aria-label": say("point", { number: number + 1 }),
      onpointerdown: (event) => event.target.setPointerCapture(event.pointerId),
      onpointermove(event) {
        if (!event.target.hasPointerCapture(event.pointerId)) return;
        const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(picture.getScreenCTM().inverse());
        move(anchor, [x - points[anchor][0], y - points[anchor][1]]);
      },
      onkeydown(event) {
        if (!ARROWS[event.key]) return;
        event.preventDefault();
        move(anchor, ARROWS[event.key].map((way) => way * unit));
      },
    }));

  function draw() {
    shape.setAttribute("points", points.join(" "));
    handles.forEach((handle, i) => ([handle.cx.baseVal.value, handle.cy.baseVal.value] = points[anchors[i]]));
  }

  draw();
  picture.classList.add("editing");
  picture.append(svg("g", { class: "editor" }, shape, handles));
  return points;
}
