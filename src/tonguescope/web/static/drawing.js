// Correcting what is drawn on a photo: the outline, the marks and the white card. Each change is saved as it is made.
import { html, useRef, useState } from "./vendor/preact.js";
import { say, words } from "./words.js";

const HANDLES = 20;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ARROW_STEP = 5; // screen pixels, as are the sizes below
const [HANDLE, GRIP] = matchMedia("(any-pointer: coarse)").matches ? [11, 22] : [7, 11];
const TAPPED_MARK = 11;
const MOST_POINTS = 400;

const ring = ([x, y], radius, count) =>
  Array.from({ length: count }, (_, i) => (i * 2 * Math.PI) / count).map((angle) => [x + radius * Math.cos(angle), y + radius * Math.sin(angle)]);

// The whole photo, for catching the pointer.
const Sheet = ({ size, ...handlers }) => html`<rect class="sheet" width=${size[0]} height=${size[1]} ...${handlers} />`;
const capture = (event) => event.currentTarget.setPointerCapture(event.pointerId);
const isHeld = (event) => event.currentTarget.hasPointerCapture(event.pointerId);

export function OutlineEditor({ shot: { id, size, outline }, form, unit, place }) {
  const field = `shots.${id}.outline`;
  const [dragged, setDragged] = useState(null);
  const held = useRef(null);
  const saved = form.get(field) ?? outline ?? ring(size.map((side) => side / 2), Math.min(...size) / 4, 200);
  const points = dragged ?? saved;
  const count = Math.min(HANDLES, points.length);
  const spacing = points.length / count;

  // Neighbours follow part of the way, so the fine shape, dents included, is kept.
  const moved = (from, anchor, step) =>
    from.map((point, index) => {
      const apart = Math.min(Math.abs(index - anchor), from.length - Math.abs(index - anchor)) / spacing;
      const share = apart < 1 ? (1 + Math.cos(Math.PI * apart)) / 2 : 0;
      return point.map((value, axis) => Math.min(Math.max(value + share * step[axis], 0), size[axis] - 1));
    });

  function handle(_, number) {
    const anchor = Math.floor(number * spacing);
    const [x, y] = points[anchor];
    const grab = (event) => (capture(event), (held.current = { from: points, at: place(event) }));
    function drag(event) {
      if (!isHeld(event) || !held.current) return;
      const { from, at } = held.current;
      setDragged((held.current.points = moved(from, anchor, place(event).map((value, axis) => value - at[axis]))));
    }
    function drop() {
      if (held.current?.points) form.type({ [field]: held.current.points });
      setDragged((held.current = null));
    }
    function nudge(event) {
      if (!ARROWS[event.key]) return;
      event.preventDefault();
      form.type({ [field]: moved(form.get(field) ?? saved, anchor, ARROWS[event.key].map((way) => way * ARROW_STEP * unit)) });
    }
    return html`
      <g class="handle" tabindex="0" role="button" aria-label=${say("point", { number: number + 1 })}
        onPointerDown=${grab} onPointerMove=${drag} onPointerUp=${drop} onPointerCancel=${drop} onKeyDown=${nudge}>
        <circle class="grip" cx=${x} cy=${y} r=${GRIP * unit} /><circle cx=${x} cy=${y} r=${HANDLE * unit} />
      </g>`;
  }

  return html`<g class="editor"><polygon points=${points.join(" ")} />${Array.from({ length: count }, handle)}</g>`;
}

export function MarkEditor({ shot: { id, size, layers }, kind, form, unit, place }) {
  const field = `shots.${id}.marks.${kind}`;
  const { name, finding, values, ink } = words.markKinds[kind];
  const shapes = form.waiting(field)?.value ?? layers.find((layer) => layer.key === kind)?.shapes ?? [];
  const trace = useRef([]);
  const [, setLength] = useState(0);
  const extend = (event) => isHeld(event) && trace.current.length < MOST_POINTS && setLength(trace.current.push(place(event)));

  function add() {
    const points = trace.current.splice(0);
    if (!points.length) return;
    const reach = Math.max(...points.map(([x, y]) => Math.hypot(x - points[0][0], y - points[0][1])));
    const shape = points.length > 2 && reach > TAPPED_MARK * unit ? points : ring(points[0], TAPPED_MARK * unit, 16);
    // A grade that denies the mark would hide it at once.
    const grade = form.get(`grades.${finding}`);
    form.set({ ...(grade && !values.includes(grade) && { [`grades.${finding}`]: null }), [field]: [...shapes, shape] });
  }

  function mark(shape, index) {
    const remove = () => form.set({ [field]: shapes.filter((other) => other !== shape) });
    const points = shape.join(" ");
    return html`
      <g class="mark" tabindex="0" role="button" aria-label=${say("remove_mark", { name, number: index + 1 })}
        onClick=${remove} onKeyDown=${({ key }) => ["Enter", "Delete", "Backspace"].includes(key) && remove()}>
        <polygon class="grip" points=${points} style=${{ strokeWidth: `${GRIP}px` }} /><polygon points=${points} />
      </g>`;
  }

  return html`
    <${Sheet} size=${size} onPointerDown=${(event) => (capture(event), extend(event))} onPointerMove=${extend} onPointerUp=${add} />
    <g class="lit" stroke=${ink} fill=${ink}>${shapes.map(mark)}<polygon class="trace" points=${trace.current.join(" ")} /></g>`;
}

export function WhiteCardPicker({ shot: { id, size }, form, unit, place }) {
  const field = `shots.${id}.white`;
  const point = form.get(field);
  return html`
    <${Sheet} size=${size} onClick=${(event) => form.set({ [field]: place(event) })} />
    ${point && html`<circle class="spot-on-card" cx=${point[0]} cy=${point[1]} r=${HANDLE * unit} />`}`;
}
