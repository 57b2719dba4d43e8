// The browser's half of a live figure. It shows frames that Python drew, asks for those that may be
// wanted next, and reports the pointer by moving the controls. It knows nothing of what is drawn.
//
// A key is a position for each control. A frame is {key, svg, caption, failed, handles, still}, where
// `still` is the layer underneath, and is sent only when asked for.

const KEPT = { frames: 1200, letters: 16e6, stills: 6 };
const IN_FLIGHT = { now: 12, near: 18, far: 42 }; // frames awaited; and ahead, enough to fill the link
const MOST_AHEAD = 400; // frames fetched round one setting
const REST = 250; // ms with no move, after which every control is fetched, not only the one in use
const NEAR = 100; // ms for an answer, above which the link counts as slow
const REACH = 60; // notches fetched ahead of a control that is moving
const GAP = 100; // ms between wishes while a slider moves, since each message makes Jupyter repaint
const PATIENCE = 2000; // ms with no answer, after which the figure says that it is waiting
const STOPPED = "Python has stopped, so this figure cannot be redrawn. Choose Run ▸ Run All Cells.";
const WAITING = "Waiting for Python. A cell may be running, or the connection may be lost.";

const name = JSON.stringify;
const range = (from, to) => Array.from({ length: Math.max(to - from, 0) }, (_, k) => from + k);
const least = (items, cost) => {
  let best, lowest = Infinity;
  for (const item of items) {
    const price = cost(item);
    if (price < lowest) [best, lowest] = [item, price];
  }
  return best;
};
const closest = (places, to) => least(places.keys(), (k) => Math.abs(places[k] - to));

function element(parent, tag, className, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), { className }, properties));
}

/** Gzipped JSON. (A Blob would be shorter to write, but making one stalls the page for milliseconds.) */
async function unpack(bytes) {
  const unzip = new DecompressionStream("gzip"), writer = unzip.writable.getWriter();
  writer.write(bytes);
  writer.close();
  const reader = unzip.readable.pipeThrough(new TextDecoderStream()).getReader();
  let text = "";
  for (let part; !(part = await reader.read()).done; ) text += part.value;
  return JSON.parse(text);
}

/** A still layer that is ready to paint, so that it can change in the same instant as its frame. */
async function loadStill(svg) {
  const src = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
  const image = Object.assign(new Image(), { src, alt: "", draggable: false });
  await image.decode().catch(() => {});
  return image;
}

/** The frames that have come, with the oldest dropped first. */
class Store {
  frames = new Map();
  stills = new Map();
  letters = 0;
  wanted = []; // the key that should be on screen, whose frame is never dropped

  constructor(controls) {
    this.controls = controls;
  }

  /** A slider's arithmetic differs from Python's in the last digits, so take the notch meant. */
  tidy(key) {
    return key.map((position, c) => {
      const stop = this.controls[c].stops[closest(this.controls[c].stops, position)];
      const isSame = typeof position === "number" && Math.abs(stop - position) <= 1e-6 * Math.abs(stop) + 1e-13;
      return isSame ? stop : position;
    });
  }

  notches(key) {
    return key.map((position, c) => closest(this.controls[c].stops, position) ?? 0);
  }

  scene(key) {
    return name(key.filter((_, c) => this.controls[c].redraws));
  }

  add({ still, ...frame }) {
    const key = this.tidy(frame.key), scene = this.scene(key);
    if (still && this.stills.has(scene)) URL.revokeObjectURL(still.src);
    else if (still) this.stills.set(scene, still);
    this.drop(name(key));
    this.frames.set(name(key), { ...frame, key, scene, notches: this.notches(key) });
    this.letters += frame.svg.length;
    for (const id of this.frames.keys()) {
      if (this.frames.size <= KEPT.frames && this.letters <= KEPT.letters) break;
      if (id !== name(this.wanted)) this.drop(id);
    }
    for (const old of this.stills.keys()) {
      if (this.stills.size > KEPT.stills && old !== this.scene(this.wanted)) this.dropStill(old);
    }
  }

  drop(id) {
    this.letters -= this.frames.get(id)?.svg.length ?? 0;
    this.frames.delete(id);
  }

  dropStill(scene) {
    URL.revokeObjectURL(this.stills.get(scene).src);
    this.stills.delete(scene);
  }

  canShow = (frame) => frame && (!frame.svg || this.stills.has(frame.scene));

  exact(key) {
    const frame = this.frames.get(name(key));
    return this.canShow(frame) ? frame : undefined;
  }

  /** The frame most like this key's, among those that have the same position of control `fixed`. */
  nearest(key, fixed = -1) {
    const notches = this.notches(key);
    const apart = (frame) => frame.notches.reduce(
      (sum, notch, c) => sum + Math.abs(notch - notches[c]) / (this.controls[c].stops.length || 1), 0);
    const suits = (frame) => this.canShow(frame) && frame.key[fixed] === key[fixed];
    return this.exact(key) ?? least(this.frames.values(), (frame) => (suits(frame) ? apart(frame) : Infinity));
  }
}

/** Asks for frames, a bounded number at a time, and times the answers. */
class Fetcher {
  asked = new Map();
  ahead = [];
  afresh = false;
  lag = 0; // ms that the last awaited frame took
  quickest = Infinity; // ms that the quickest frame took
  sentAt = -Infinity;

  constructor(store, send) {
    Object.assign(this, { store, send });
  }

  isFar() {
    return NEAR < this.quickest && this.quickest < Infinity;
  }

  /** Ask for the `awaited` keys, and for as many `ahead` as there is room for, `gap` ms after the last wish. */
  ask(awaited, gap) {
    clearTimeout(this.timer);
    const wait = this.sentAt + gap - performance.now();
    if (wait > 0) {
      this.timer = setTimeout(() => this.ask(awaited, 0), wait);
      return;
    }
    const limit = { now: IN_FLIGHT.now, later: this.isFar() ? IN_FLIGHT.far : IN_FLIGHT.near };
    const room = (kind) => limit[kind] - [...this.asked.values()].filter((a) => a.kind === kind).length;
    const note = (key, kind) => this.asked.set(name(key), { kind, time: performance.now() });
    const now = awaited.filter((key) => !this.store.exact(key) && this.asked.get(name(key))?.kind !== "now")
      .slice(0, Math.max(room("now"), 0));
    now.forEach((key) => note(key, "now"));
    const later = [], space = room("later");
    while (space >= 8 && later.length < space && this.ahead.length) {
      const key = this.ahead.shift();
      if (this.store.frames.has(name(key)) || this.asked.has(name(key))) continue;
      later.push(key);
      note(key, "later");
    }
    const still = now.some((key) => !this.store.stills.has(this.store.scene(key)));
    if (!(now.length || later.length || this.afresh)) return;
    this.send({ now, later, still, afresh: this.afresh });
    this.sentAt = performance.now();
    this.afresh = false;
  }

  /** Withdraw the wishes for frames ahead, since the learner has turned to something else. */
  withdraw() {
    for (const [id, { kind }] of this.asked) {
      if (kind === "later") this.afresh = this.asked.delete(id);
    }
  }

  received(frame) {
    const ask = this.asked.get(name(frame.key));
    const took = ask ? performance.now() - ask.time : Infinity;
    if (ask?.kind === "now") this.lag = took;
    this.quickest = Math.min(this.quickest, took);
    this.asked.delete(name(frame.key));
    this.store.add(frame);
  }

  /** The keys that moving some controls could reach: every fourth notch first, and near before far. */
  around(key, moved, heading = []) {
    const here = this.store.notches(key);
    let found = [{ key, cost: 0, coarse: true }];
    for (const c of moved.filter((c) => !this.store.controls[c].redraws)) {
      const { stops } = this.store.controls[c];
      found = found.flatMap((so_far) => stops.map((stop, notch) => {
        const way = notch - here[c], behind = way * heading[c] < 0 ? 12 : 1;
        const cost = so_far.cost + (behind * way) ** 2;
        return { key: so_far.key.with(c, stop), cost, coarse: so_far.coarse && notch % 4 === 0 };
      })).sort((a, b) => a.cost - b.cost).slice(0, MOST_AHEAD);
    }
    if (heading.length) found = found.filter(({ cost }) => cost <= REACH ** 2);
    // A nearby Python shares the processor, so spare it the notches that a quick hand will skip.
    const [c] = moved, pace = heading[c] ?? 0; // notches in one move
    if (moved.length === 1 && Math.abs(pace) >= 2 && !this.isFar()) {
      const isLikely = (notch) => notch % 2 === 0 && (notch - here[c]) / pace > 2;
      found = found.filter(({ key, coarse }) => coarse || isLikely(this.store.notches(key)[c]));
    }
    const rank = ({ cost, coarse }) => (coarse ? cost / 36 : cost);
    return found.sort((a, b) => rank(a) - rank(b)).map(({ key }) => key);
  }
}

/** Both layers, seen through a frame round some part of them. The part is in shares of the whole. */
function makeStage(parent, { size, alt }, [left, top, width, height]) {
  const part = element(parent, "div", "gd-part");
  const stage = element(part, "div", "gd-stage", { role: "img", ariaLabel: alt, grips: [] });
  const facts = { left, top, width, height, inches: size[0] * width, shape: (size[0] * width) / (size[1] * height) };
  for (const [fact, value] of Object.entries(facts)) part.style.setProperty(`--${fact}`, value);
  return Object.assign(stage, { still: element(stage, "div", ""), overlay: element(stage, "div", "gd-overlay") });
}

/**
 * The picture, its caption and its buttons. Each of `plan.controls` has `get()`, `set(position)` and its `opening`.
 * With `plan.parts`, the picture is cut up, so that a narrow screen can stack its panels.
 */
export class Figure {
  inUse = null; // the controls under the pointer, or last moved
  heading = [];
  playing = null; // {tick, last, due}: the place in the film, where to stop, and the time of the next tick
  stopped = false;
  waiting = WAITING;

  constructor(el, plan, send, store = new Store(plan.controls)) {
    this.controls = plan.controls;
    this.store = store;
    this.fetcher = new Fetcher(this.store, send);
    this.played = plan.controls.findIndex((control) => control.film);
    this.film = plan.controls[this.played]?.film;
    this.notches = this.store.notches(this.key());

    this.buttons = element(el, "div", "gd-buttons");
    const button = (textContent, title, onclick, look = "") =>
      element(this.buttons, "button", look, { textContent, title, onclick, type: "button" });
    if (this.film) {
      this.playButton = button("", "", () => (this.isRunning() ? this.pause() : this.play()), "gd-play");
      button("Step", "Take one step", () => this.play(true));
      button("Restart", "Go back to the first step", () => this.restart());
    }
    button("Reset", "Put every control back as it was at first", () => this.reset());
    this.parts = element(el, "div", "gd-parts");
    this.stages = (plan.parts ?? [[0, 0, 1, 1]]).map((part) => makeStage(this.parts, plan, part));
    this.caption = element(el, "div", "gd-caption mathjax_ignore tex2jax_ignore");
    this.status = element(el, "div", "gd-status", { role: "status" });
    for (const stage of this.stages) {
      stage.ariaHidden = stage === this.stages[0] ? null : true; // one description is enough
      stage.onpointerdown = (event) => this.grab(event);
      stage.onpointermove = (event) => (this.held ? this.drag(event) : this.hover(event));
      stage.onlostpointercapture = (event) => event.pointerId === this.held?.pointerId && this.letGo(event);
    }
  }

  /** The key of the controls, or of the film at a tick. */
  key(tick = this.playing?.tick) {
    const key = this.store.tidy(this.controls.map((control) => control.get()));
    return tick === undefined ? key : key.with(this.played, this.film.values[tick]);
  }

  // What is fetched

  /** Control `c` has moved, by hand, by code or by Play. */
  moved(c) {
    const notches = this.store.notches(this.key());
    this.heading[c] = notches[c] - this.notches[c];
    this.notches = notches;
    if (c === this.played && this.ticking) return;
    if (c === this.played) this.playing = null;
    this.attend(this.held ? this.inUse : [c], true);
  }

  /** Fetch round the controls that are `inUse`, and after a rest round all. With null, fetch nothing. */
  attend(inUse, isMoving = false) {
    if (name(inUse) !== name(this.inUse)) this.fetcher.withdraw();
    this.inUse = inUse;
    this.isMoving = isMoving;
    this.rested = false;
    this.isPlanStale = true;
    clearTimeout(this.restTimer);
    this.restTimer = setTimeout(() => {
      this.rested = this.isPlanStale = true;
      this.isMoving = false;
      this.refresh();
    }, REST);
    queueMicrotask(() => this.isPlanStale && this.refresh()); // a drag moves two controls at once
  }

  filmFrom(tick, count) {
    const key = this.key();
    return this.film.values.slice(tick, tick + count).map((position) => key.with(this.played, position));
  }

  wantedAhead() {
    if (this.playing) {
      const { tick } = this.playing, lead = this.leadTick(), soon = this.filmFrom(tick, lead - tick);
      const gaps = soon.filter((key) => !this.store.nearest(key, this.played)); // Play would stall at these
      return [...gaps, ...this.filmFrom(lead, 40), ...soon];
    }
    if (!this.inUse) return [];
    const key = this.key(), first = this.fetcher.around(key, this.inUse, this.isMoving ? this.heading : []);
    const opening = this.film ? this.filmFrom(this.firstTick(), 15) : [];
    if (!this.rested || this.held) return this.inUse.length ? first : opening;
    const others = this.controls.map((_, c) => this.fetcher.around(key, [c]).map((key, turn) => ({ key, turn })));
    return [...first, ...opening, ...others.flat().sort((a, b) => a.turn - b.turn).map(({ key }) => key)];
  }

  /** The first tick whose frame, if asked for now, would come in time. */
  leadTick() {
    const lead = Math.min(Math.ceil((this.fetcher.lag * this.film.rate) / 1000) + 1, 15);
    return Math.min(this.playing.tick + lead, this.playing.last);
  }

  async receive(bytes) {
    const frames = await unpack(bytes);
    for (const frame of frames) if (frame.still) frame.still = await loadStill(frame.still);
    if (this.closed) return;
    frames.forEach((frame) => this.fetcher.received(frame));
    this.stopWaiting();
    this.refresh();
  }

  // What is shown

  refresh() {
    if (this.closed) return;
    const key = (this.store.wanted = this.key()), exact = this.store.exact(key);
    const frame = this.store.nearest(key, this.playing ? this.played : -1);
    if (frame && frame !== this.shown) this.show(frame);
    let awaited = [key];
    if (this.playing) {
      const next = this.key(Math.min(this.playing.tick + 1, this.playing.last));
      awaited = [this.key(this.leadTick()), ...(this.store.nearest(next, this.played) ? [] : [next])];
    }
    if (this.isPlanStale) this.fetcher.ahead = this.wantedAhead();
    this.isPlanStale = false;
    const isSliding = this.isMoving && this.inUse.length === 1 && !this.controls[this.inUse[0]].redraws;
    this.fetcher.ask(awaited, isSliding && !this.playing && !this.fetcher.isFar() ? GAP : 0);

    const isLate = this.playing ? awaited.length > 1 : !exact;
    if (isLate || !exact) this.waitTimer ??= setTimeout(() => this.loseHope(), PATIENCE);
    else this.stopWaiting();
    for (const stage of this.stages) {
      stage.classList.toggle("gd-late", isLate);
      stage.ariaBusy = !exact;
      this.placeGrips(stage);
    }
    this.caption.ariaLive = this.playing ? "off" : "polite";
    const label = this.isRunning() ? "❚❚ Pause" : "▶\ufe0e Play";
    if (this.film && this.playButton.textContent !== label) this.playButton.textContent = label;
  }

  /** Both layers and the caption change together. */
  show(frame) {
    const still = this.store.stills.get(frame.scene);
    this.stages.forEach((stage, s) => {
      if (still?.src !== stage.still.firstChild?.src) stage.still.replaceChildren((s ? still?.cloneNode() : still) ?? "");
      stage.overlay.innerHTML = frame.svg;
    });
    this.caption.textContent = frame.caption;
    this.caption.classList.toggle("gd-failed", frame.failed);
    this.handles = frame.handles ?? this.handles;
    this.shown = frame;
  }

  loseHope() {
    this.status.textContent = this.stopped ? STOPPED : this.waiting;
    this.fetcher.asked.clear(); // a message is lost if the connection drops, so ask again
    this.fetcher.ahead = [];
    this.waitTimer = null;
    this.refresh();
  }

  stopWaiting() {
    clearTimeout(this.waitTimer);
    this.waitTimer = null;
    const status = this.stopped ? STOPPED : "";
    if (this.status.textContent !== status) this.status.textContent = status;
  }

  /** Say whether Python has gone for good. The frames already here can still be shown. */
  setStopped(stopped) {
    if (stopped === this.stopped) return;
    this.stopped = stopped;
    this.stopWaiting();
  }

  // Play

  isRunning() {
    return Boolean(this.playing && !this.playing.isOneStep);
  }

  /** Where Play would begin: at the slider, or over again if that is at its end. */
  firstTick() {
    const tick = this.store.notches(this.key())[this.played] * this.film.every;
    return tick < this.film.values.length - 1 ? tick : 0;
  }

  /** Play to the end, or for one step. */
  play(isOneStep = false) {
    const { every, values } = this.film, end = values.length - 1;
    if (isOneStep && this.playing?.isOneStep) {
      this.playing.last = Math.min(this.playing.last + every, end); // so that no quick click is lost
      return;
    }
    this.pause();
    const tick = this.firstTick(), last = isOneStep ? tick + every : end;
    const playing = (this.playing = { tick, last, isOneStep, due: 0 });
    const beat = (time) => {
      if (this.playing !== playing) return;
      const next = this.key(playing.tick + 1);
      if (time >= playing.due - 4 && this.store.nearest(next, this.played)) {
        playing.due = Math.max(playing.due, time - 1000 / this.film.rate) + 1000 / this.film.rate;
        this.goTo(playing.tick + 1);
      }
      if (playing.tick < playing.last) requestAnimationFrame(beat);
      else this.pause();
    };
    this.fetcher.withdraw();
    this.goTo(tick);
    requestAnimationFrame(beat);
  }

  goTo(tick) {
    const control = this.controls[this.played];
    this.playing.tick = tick;
    this.ticking = true;
    control.set(control.stops[Math.ceil(tick / this.film.every)]);
    this.ticking = false;
    this.isPlanStale = true;
    this.refresh();
  }

  pause() {
    this.playing = null;
    this.attend(this.inUse);
  }

  restart() {
    const wasRunning = this.isRunning(), control = this.controls[this.played];
    this.pause();
    control.set(control.stops[0]);
    if (wasRunning) this.play();
    else this.attend([]); // Play is likely to come next
  }

  reset() {
    this.pause();
    for (const control of this.controls) control.set(control.opening);
  }

  // Dragging. A handle's track says where its ring would be at each notch of one control.

  pointer({ clientX, clientY, currentTarget: stage }) {
    const box = stage.getBoundingClientRect();
    return [(clientX - box.left) / box.width, (clientY - box.top) / box.height];
  }

  /** The index of the handle that a press here would take: its own ring's, or its panel's nearest. */
  handleAt(event) {
    const stage = event.currentTarget;
    if (stage.grips.includes(event.target)) return stage.grips.indexOf(event.target);
    if (event.pointerType === "touch" || !this.handles) return undefined;
    const at = this.pointer(event), shape = stage.clientWidth / stage.clientHeight;
    return least(this.handles.keys(), (h) => {
      const { panel, at: ring } = this.handles[h];
      const isInside = panel.every(([low, high], axis) => low <= at[axis] && at[axis] <= high);
      return isInside ? Math.hypot((ring[0] - at[0]) * shape, ring[1] - at[1]) : Infinity;
    });
  }

  hover(event) {
    const h = this.handleAt(event), stage = event.currentTarget;
    stage.style.cursor = h === undefined ? "" : "grab";
    const inUse = event.target === stage.grips[h] ? this.controlsOf(h) : [];
    if (name(inUse) !== name(this.inUse)) this.attend(inUse);
  }

  controlsOf(h) {
    return this.handles[h].tracks.map(({ control }) => control);
  }

  grab(event) {
    const h = this.handleAt(event), stage = event.currentTarget;
    if (h === undefined || event.button !== 0 || this.held) return;
    this.attend(this.controlsOf(h));
    const { tracks } = this.handles[h], at = this.pointer(event), notches = this.store.notches(this.key());
    // A press on a map brings the point there. Any other is moved from where it was.
    const jumps = tracks.length === 2 && event.target !== stage.grips[h];
    const offsets = tracks.map(({ axis, control, places }) => (jumps ? 0 : places[notches[control]] - at[axis]));
    this.held = { h, tracks, offsets, pointerId: event.pointerId };
    stage.setPointerCapture(event.pointerId);
    stage.style.cursor = "grabbing";
    if (jumps) this.drag(event);
  }

  drag(event) {
    if (event.pointerId !== this.held.pointerId) return;
    const at = this.pointer(event);
    this.held.tracks.forEach(({ axis, control, places }, t) => {
      const { set, stops } = this.controls[control];
      set(stops[closest(places, at[axis] + this.held.offsets[t])]);
    });
  }

  letGo({ currentTarget: stage }) {
    this.held = null;
    stage.style.cursor = "";
    this.attend(this.inUse);
  }

  /** The grip that is held keeps up with the controls, even if the frame with its ring is late. */
  placeGrips(stage) {
    this.handles?.forEach((handle, h) => {
      const grip = (stage.grips[h] ??= element(stage, "div", "gd-grip")), at = [...handle.at];
      for (const { axis, control, places } of this.held?.h === h ? this.held.tracks : []) {
        const [low, high] = handle.panel[axis];
        at[axis] = Math.min(Math.max(places[this.notches[control]], low), high);
      }
      grip.classList.toggle("gd-held", this.held?.h === h);
      Object.assign(grip.style, { left: `${100 * at[0]}%`, top: `${100 * at[1]}%` });
    });
    stage.grips.splice(this.handles?.length ?? 0).forEach((grip) => grip.remove());
  }

  close() {
    this.closed = true;
    this.playing = null;
    [this.restTimer, this.waitTimer, this.fetcher.timer].forEach(clearTimeout);
    [...this.store.stills.keys()].forEach((scene) => this.store.dropStill(scene));
  }
}

/** In a notebook the controls are ipywidgets, which stand before `el` in the same box. */
async function render({ model, el }) {
  const find = (control) => model.widget_manager.get_model(control.model);
  const sliders = await Promise.all(model.get("plan").controls.map(find));
  const { kernel } = model.widget_manager; // this figure's own, and not one that replaces it
  const isStopped = () => !sliders[0].comm_live || kernel === null || Boolean(kernel?.isDisposed);
  let figure, controls = [];
  const start = () => {
    const plan = model.get("plan");
    controls = plan.controls.map((control, c) => {
      const { attribute } = control;
      return {
        ...control,
        get: () => sliders[c].serialize({ [attribute]: sliders[c].get(attribute) })[attribute],
        set(position) {
          const read = sliders[c].constructor.serializers?.[attribute]?.deserialize; // a date, say
          sliders[c].set(attribute, read ? read(position) : position);
          sliders[c].save_changes();
        },
      };
    });
    figure?.close();
    el.replaceChildren();
    figure = new Figure(el, { ...plan, controls }, (wish) => isStopped() || model.send(wish));
    figure.receive(model.get("opening"));
  };
  start();

  model.on("change:plan", start);
  model.on("msg:custom", (_, [bytes]) => figure.receive(bytes));
  controls.forEach(({ attribute }, c) => sliders[c].on(`change:${attribute}`, () => figure.moved(c), el));
  const watchKernel = setInterval(() => figure.setStopped(isStopped()), 500); // a shutdown has no event

  // The box is not on the page yet, so listen from the window.
  const listening = new AbortController();
  const listen = (type, act) => addEventListener(type, act, { capture: true, signal: listening.signal });
  const notice = ({ target, type }) => {
    const c = [...(el.parentElement?.children ?? [])].findIndex((child) => child.contains(target));
    if (c < 0 && type === "focusin") return; // the pointer may still be here
    const inUse = c < 0 ? null : c < controls.length ? [c] : [];
    if (!figure.held && !figure.parts.contains(target) && name(inUse) !== name(figure.inUse)) figure.attend(inUse);
  };
  listen("pointerover", notice);
  listen("focusin", notice);
  listen("pointerup", () => figure.isMoving && figure.attend(figure.inUse)); // the last wish goes at once
  // Jupyter would take the arrows to move between cells, and Enter to edit one.
  listen("keydown", ({ target, key, shiftKey, ctrlKey, metaKey, altKey }) => {
    const isOurs = /^(Arrow|Page|Home|End|Enter| )/.test(key) && !(shiftKey || ctrlKey || metaKey || altKey);
    if (el.parentElement?.contains(target)) target.toggleAttribute("data-lm-suppress-shortcuts", isOurs);
  });

  return () => {
    figure.close();
    listening.abort();
    clearInterval(watchKernel);
    sliders.forEach((slider) => slider.off(null, null, el));
  };
}

export default { render };
