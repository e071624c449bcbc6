// Grading photos, or settling disputes, one after another. Keys are read by their place, so any layout works.

import { ask, fill, h, say, setup, words } from "./page.js";
import { Stage, pictureOf } from "./stage.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const CANNOT_TELL = "";

export class Sitting {
  constructor(progress, settling, leave) {
    Object.assign(this, { settling, leave, saved: [] });
    this.view = h("div", { className: "stage" });
    this.panel = h("aside");
    fill(document.body, h("div", { className: "sitting" }, this.view, this.panel));
    document.onkeydown = (event) => this.press(event);
    this.advance(progress);
  }

  advance(progress) {
    this.progress = progress;
    const [task, ...later] = progress.tasks;
    this.open(task && { task, answers: {}, boxes: [], row: 0, kind: task.kinds[0] });
    later.forEach(({ token }) => pictureOf(token));
  }

  // Keys do nothing until the picture shows, so that none falls on a photo that the rater has not seen.
  async open(look, whole = false) {
    Object.assign(this, { look, whole, stage: null, busy: Boolean(look), alert: "" });
    fill(this.view, !look && h("p", { className: "message" }, this.settling ? words.all_settled : words.finished));
    this.draw();
    if (!look) return;
    try {
      const picture = await pictureOf(look.task.token, whole);
      this.stage = new Stage(picture, look.boxes, () => look.kind, () => this.draw());
      fill(this.view, this.stage.element);
    } catch (error) {
      fill(this.view, h("p", { className: "message" }, error.message));
    }
    look.shownAt ??= performance.now();
    this.busy = false;
    this.draw();
  }

  get finding() {
    return this.look.task.findings[this.look.row];
  }

  press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const action = this.actionOf(event);
    if (!action) return;
    event.preventDefault();
    // A key that is held down would grade photo after photo.
    if (!this.busy && !(event.repeat && !(event.code in ARROWS))) action();
  }

  actionOf({ code, shiftKey }) {
    const { look, stage } = this;
    if (code === "Escape") return () => this.leave();
    if (code === "Backspace") return () => this.back();
    if (look && code === "KeyX") return () => this.save(false);
    if (!look || !stage) return null;
    const digit = /^(?:Digit|Numpad)(\d)$/.exec(code)?.[1];
    if (digit) return () => this.chooseNumber(Number(digit));
    if (code === "Space") return this.settling ? () => {} : () => this.restOrdinary();
    if (code === "KeyW") return () => this.open(look, !this.whole);
    if (code === "Enter" || code === "NumpadEnter") return () => this.onward(true);
    if (look.kind && code === "KeyB") return () => this.newBox();
    if (look.kind && code === "Delete") return () => stage.remove();
    if (code in ARROWS && !this.finding) return () => stage.nudge(ARROWS[code], shiftKey);
    if (code in ARROWS) return () => this.moveTo(look.row + ARROWS[code][1]);
    return null;
  }

  moveTo(row) {
    const { findings, kinds } = this.look.task;
    this.look.row = Math.min(Math.max(row, 0), findings.length - (kinds.length ? 0 : 1));
    this.draw();
  }

  newBox() {
    this.moveTo(Infinity);
    this.stage.add();
  }

  chooseNumber(number) {
    if (this.finding) {
      const value = number ? setup.findings[this.finding].values[number - 1]?.[0] : CANNOT_TELL;
      if (value !== undefined) this.choose(this.finding, value);
    } else {
      this.chooseKind(this.look.task.kinds[number - 1] ?? this.look.kind);
    }
  }

  chooseKind(kind) {
    this.look.kind = kind;
    this.draw();
  }

  choose(finding, value) {
    if (this.busy || !this.stage) return;
    this.look.answers[finding] = value;
    this.look.row = this.look.task.findings.indexOf(finding);
    this.onward(false);
  }

  restOrdinary() {
    for (const finding of this.look.task.findings) {
      const { ordinary } = setup.findings[finding];
      if (ordinary) this.look.answers[finding] ??= ordinary;
    }
    this.onward(false);
  }

  // Go to the next finding that has no answer. With none left, save; but boxes wait for the rater's word.
  onward(confirmed) {
    const { task, answers, row } = this.look;
    const open = task.findings.map((_, index) => index).filter((index) => !Object.hasOwn(answers, task.findings[index]));
    if (open.length) this.moveTo(open.find((index) => index > row) ?? open[0]);
    else if (task.kinds.length && !confirmed) this.moveTo(Infinity);
    else this.save(true);
  }

  // Undo the answer before the current one, or else open the last photo again.
  back() {
    if (this.look?.row > 0) {
      this.look.row -= 1;
      delete this.look.answers[this.finding];
      this.draw();
    } else if (this.saved.length) {
      const look = this.saved.pop();
      this.open(Object.assign(look, { row: Math.max(look.task.findings.length - 1, 0), shownAt: undefined }));
    }
  }

  async save(gradable) {
    const { look } = this;
    const answers = Object.fromEntries(look.task.findings.map((finding) => [finding, gradable ? look.answers[finding] : CANNOT_TELL]));
    const cornersOf = (kind) => look.boxes.filter((box) => box.kind === kind).map((box) => box.corners);
    const boxes = Object.fromEntries(look.task.kinds.map((kind) => [kind, gradable ? cornersOf(kind) : null]));
    const body = JSON.stringify({ answers, boxes, seconds: (performance.now() - look.shownAt) / 1000 });
    this.busy = true;
    this.draw();
    try {
      const response = await ask(`tasks/${look.task.token}`, {}, { method: "PUT", headers: { "content-type": "application/json" }, body });
      this.saved.push(look);
      this.advance(await response.json());
    } catch (error) {
      Object.assign(this, { busy: false, alert: error.message });
      this.draw();
    }
  }

  draw() {
    const { rater, done, left } = this.progress;
    const { look } = this;
    fill(this.panel,
      h("header", { className: "row spread" },
        h("b", {}, rater, this.settling && ` · ${words.settle}`),
        h("span", { className: "soft", id: "progress" }, say("progress", { done, total: done + left }))),
      h("progress", { value: done, max: done + left || 1 }),
      this.alert && h("p", { className: "alert", role: "alert" }, this.alert),
      h("div", { className: "questions" }, look?.task.findings.map((finding) => this.question(finding)), look?.kind && this.boxRow()),
      h("footer", { className: "row soft" }, this.legend()));
    this.panel.ariaBusy = String(this.busy);
    this.panel.querySelector(".current")?.scrollIntoView({ block: "nearest" });
  }

  option(key, label, chosen, onclick) {
    return h("button", { type: "button", tabIndex: -1, ariaPressed: String(chosen), onclick }, h("kbd", {}, key), label);
  }

  question(finding) {
    const { name, values } = setup.findings[finding];
    const votes = this.look.task.votes[finding] ?? {};
    const choices = [...values, [CANNOT_TELL, this.settling ? words.leave_open : words.cannot_tell]];
    const options = choices.map(([value, label], index) =>
      this.option(
        value ? index + 1 : 0,
        [label, Object.hasOwn(votes, value) && h("em", {}, say("votes", { count: votes[value] }))],
        this.look.answers[finding] === value,
        () => this.choose(finding, value)));
    return h("section", { className: finding === this.finding ? "current" : "", role: "group", ariaLabel: name }, h("h2", {}, name), h("div", {}, options));
  }

  boxRow() {
    const { task, boxes, kind: chosen } = this.look;
    const options = task.kinds.map((kind, index) => {
      const label = say("box_count", { name: setup.kinds[kind].name, count: boxes.filter((box) => box.kind === kind).length });
      return this.option(index + 1, label, kind === chosen, () => this.chooseKind(kind));
    });
    const save = this.option(words.enter, words.save, false, () => this.busy || !this.stage || this.onward(true));
    return h("section", { className: this.finding ? "" : "current" }, h("h2", {}, words.boxes), h("div", {}, options, save));
  }

  legend() {
    const drawing = this.look?.kind && !this.finding;
    const keys = drawing
      ? [["B", "box"], ["← ↑ → ↓", "move"], [words.shift, "resize"], [words.delete, "remove"]]
      : [["1–9", "choose"], !this.settling && [words.space, "rest"]];
    const always = [[words.backspace, "back"], [words.escape, "leave"]];
    return [...(this.look ? [...keys, ["W", "whole"], ["X", "skip"]] : []), ...always].filter(Boolean).map(([key, meaning]) => {
      const code = { rest: "Space", whole: "KeyW", skip: "KeyX", back: "Backspace", leave: "Escape", box: "KeyB", remove: "Delete" }[meaning];
      const onclick = () => this.busy || this.actionOf({ code })?.();
      return h(code ? "button" : "span", { tabIndex: -1, onclick: code && onclick }, h("kbd", {}, key), words[`key_${meaning}`]);
    });
  }
}
