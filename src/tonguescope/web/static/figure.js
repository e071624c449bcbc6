// A visit's photos: the one on show, its layers, and the tools that correct it.
import { Button, Dot, Select, Tick } from "./controls.js";
import { MarkEditor, OutlineEditor, WhiteCardPicker } from "./drawing.js";
import { Layers, Picture, Thumbnail, viewBoxOf } from "./picture.js";
import { html, useLayoutEffect, useMemo, useRef, useState } from "./vendor/preact.js";
import { words } from "./words.js";

const TOOLS = {
  outline: { Editor: OutlineEditor, name: "fix_outline" },
  marks: { Editor: MarkEditor, name: "fix_marks" },
  white: { Editor: WhiteCardPicker, name: "white" },
};

// Every photo of the visit, and the way to take one of each part that has none.
export function Photos({ visit, shot, onShow, captureLink }) {
  const ofPart = (part) => visit.shots.filter((one) => one.part === part);
  function photo(one, index, all) {
    const name = [words[`part_${one.part}`], all.length > 1 && index + 1].filter(Boolean).join(" ");
    return html`
      <button key=${one.id} class=${one.counts ? "" : "spare"} aria-pressed=${one === shot} onClick=${() => onShow(one.id)}>
        <${Thumbnail} visit=${visit.id} photo=${one.id} />${name}${one.problems.length > 0 && html`<b class="warning" title=${words.refused} aria-hidden="true">⚠</b>`}
      </button>`;
  }
  return html`
    <div class="photos" role="group" aria-label=${words.photos}>
      ${words.parts.map((part) => (ofPart(part).length ? ofPart(part).map(photo) : html`<a class="button" href=${captureLink(part)}>+ ${words[`part_${part}`]}</a>`))}
    </div>`;
}

export function Figure({ visit, shot, form, lit, onRemove, children }) {
  const [tool, setTool] = useState(null);
  const [hidden, setHidden] = useState(["fissure_area"]);
  const [whole, setWhole] = useState(shot.part === "face");
  const kinds = Object.entries(words.markKinds).filter(([, { part }]) => part === shot.part);
  const [kind, setKind] = useState(kinds.find(([key]) => shot.layers.some((layer) => layer.key === key))?.[0] ?? kinds[0]?.[0]);
  // The view holds still while a tool is in use, though the outline's box moves.
  const viewBox = useMemo(() => viewBoxOf(shot, whole || tool === "white"), [tool, whole, tool ? null : String(shot.box)]);
  const [element, used] = [useRef(), useRef()];
  useLayoutEffect(() => {
    element.current.querySelector(tool ? ".handle, .mark, .tool .primary" : `[data-tool=${used.current}]`)?.focus({ preventScroll: true });
    used.current = tool;
  }, [tool]);

  const field = (name) => `shots.${shot.id}.${name}`;
  const edited = tool && field(tool === "marks" ? `marks.${kind}` : tool);
  const draw = (geometry) =>
    tool ? html`<${TOOLS[tool].Editor} shot=${shot} form=${form} kind=${kind} ...${geometry} />` : html`<${Layers} layers=${shot.layers} hidden=${hidden} lit=${lit} />`;
  const toggle = (key) => (on) => setHidden(on ? hidden.filter((other) => other !== key) : [...hidden, key]);
  const offered = { outline: shot.part !== "face", marks: kinds.length > 0 && shot.box, white: true };
  const profile = form.get(field("profile"));
  // One that has been deleted, or came with the command, is still named.
  const calibrations = Object.entries({ "": words.no_profile, ...(shot.calibration && profile && { [profile]: shot.calibration }), ...visit.calibrations });

  return html`
    <section class="figure" ref=${element}>
      <${Picture} visit=${visit} shot=${shot} viewBox=${viewBox} draw=${draw} class=${tool ? "editing" : ""} />
      ${tool ? html`
        <p class="soft">${words[`${tool}_steps`]}</p>
        <div class="actions tool">
          ${tool === "marks" && html`<${Select} aria-label=${words.marks} options=${kinds.map(([key, { name }]) => [key, name])} value=${kind} onChange=${setKind} />`}
          <${Button} class="primary" onClick=${() => setTool(null)}>${words.done}<//>
          ${form.get(edited) && html`<${Button} class="quiet" onClick=${() => form.set({ [edited]: null })}>${words[`reset_${tool}`]}<//>`}
        </div>`
      : html`
        <div class="chips" role="group" aria-label=${words.layers}>
          ${shot.layers.map(({ key, name, ink }) => html`<${Tick} checked=${!hidden.includes(key)} onChange=${toggle(key)}><${Dot} color=${ink} />${name}<//>`)}
          ${shot.box && html`<${Tick} checked=${whole} onChange=${setWhole}>${words.whole_photo}<//>`}
        </div>
        <div class="actions">
          ${Object.entries(TOOLS).map(([key, { name }]) => offered[key] && html`<${Button} data-tool=${key} onClick=${() => setTool(key)}>${words[name]}<//>`)}
          ${calibrations.length > 1 && html`<${Select} aria-label=${words.calibration} options=${calibrations} value=${profile} onChange=${(id) => form.set({ [field("profile")]: id || null })} />`}
        </div>`}
      <div class="bar">${children}${visit.shots.length > 1 && html`<${Button} class="quiet" onClick=${onRemove}>${words.remove_photo}<//>`}</div>
      ${!shot.counts && html`
        <div class="actions">
          <span class="soft">${words.not_counted}</span><${Button} onClick=${() => form.set({ [`chosen.${shot.part}`]: shot.id })}>${words.use_photo}<//>
        </div>`}
    </section>`;
}
