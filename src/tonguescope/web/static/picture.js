// A visit's photo with its layers, in the photo's own pixels.
import { svg } from "./dom.js";
import { words } from "./server.js";

export const polygons = (layers) =>
  layers.map((layer) =>
    svg("g", { class: `layer ${layer.key}`, stroke: layer.ink, fill: layer.ink, "data-finding": layer.finding },
      layer.shapes.map((shape) => svg("polygon", { points: shape.join(" ") }))));

export function viewBoxOf({ box, size }, whole) {
  if (whole || !box) return [0, 0, ...size];
  const [left, top, right, bottom] = box;
  const side = 1.3 * Math.max(right - left, bottom - top);
  return [(left + right - side) / 2, (top + bottom - side) / 2, side, side];
}

export const picture = (visit, whole = false) =>
  svg("svg", { class: "picture", viewBox: viewBoxOf(visit, whole).join(" "), role: "group", "aria-label": visit.description || words.no_tongue },
    svg("image", { href: `/api/visits/${visit.id}/photo`, x: -0.5, y: -0.5, width: visit.size[0], height: visit.size[1] }),
    polygons(visit.layers));
