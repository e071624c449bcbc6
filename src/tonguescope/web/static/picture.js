// A photo with its layers, in the photo's own pixels.
import { html, useLayoutEffect, useRef, useState } from "./vendor/preact.js";
import { words } from "./words.js";

// While a finding is `lit`, its marks stand out, even those of a hidden layer.
export function Layers({ layers, hidden = [], lit }) {
  const lighting = lit && layers.some((layer) => layer.finding === lit);
  const look = ({ key, finding }) => (lighting && finding === lit ? "lit" : hidden.includes(key) ? "off" : lighting ? "dim" : "");
  return layers.map((layer) => html`
    <g key=${layer.key} class="layer ${layer.key} ${look(layer)}" stroke=${layer.ink} fill=${layer.ink}>
      ${layer.shapes.map((shape) => html`<polygon points=${shape.join(" ")} />`)}
    </g>`);
}

export function viewBoxOf({ box, size }, whole) {
  if (whole || !box) return [0, 0, ...size];
  const [left, top, right, bottom] = box;
  const side = 1.3 * Math.max(right - left, bottom - top);
  return [(left + right - side) / 2, (top + bottom - side) / 2, side, side];
}

// `draw` gives what lies on the photo. It gets the photo's pixels in one of the screen's, and a pointer's place.
export function Picture({ visit, shot, viewBox = viewBoxOf(shot), draw, ...attributes }) {
  const element = useRef();
  const [side, setSide] = useState([400, 400]);
  const [loaded, setLoaded] = useState();
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => contentRect.width && setSide([contentRect.width, contentRect.height]));
    observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  function place({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(element.current.querySelector("svg").getScreenCTM().inverse());
    return [x, y].map((value, axis) => Math.round(100 * Math.min(Math.max(value, 0), shot.size[axis] - 1)) / 100);
  }
  const unit = Math.max(viewBox[2] / side[0], viewBox[3] / side[1]);
  return html`
    <div ref=${element} data-loaded=${loaded} ...${attributes} class="picture ${attributes.class ?? ""}">
      <svg viewBox=${viewBox.join(" ")} role="group" aria-label=${visit.description || words[`part_${shot.part}`]}>
        <image key=${shot.id} href="/api/visits/${visit.id}/photos/${shot.id}" x="-0.5" y="-0.5" width=${shot.size[0]} height=${shot.size[1]} onLoad=${() => setLoaded(shot.id)} />
        ${draw ? draw({ unit, place }) : html`<${Layers} layers=${shot.layers} hidden=${["fissure_area"]} />`}
      </svg>
    </div>`;
}

export const Thumbnail = ({ visit, photo }) => html`<img class="thumbnail" src="/api/visits/${visit}/photos/${photo}/thumbnail" alt="" loading="lazy" />`;
