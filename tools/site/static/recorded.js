// Recorded frames and plain inputs, in the place of Python and its widgets. The site appends this file
// to picture.js. recording.py describes the plan and the files, and grids.py the grids.

const PHONE = matchMedia("(max-width: 700px)");
const LOADING = "The pictures are still on their way.";
const LOST = "Some of this figure's pictures could not be loaded. Check the connection, and reload the page.";
const choices = (row) => row.querySelectorAll(".gd-choice > button");
let copies = 0;

/** A page that was opened from a folder may run a script, but may not fetch a file. */
async function download(src) {
  const script = await new Promise((done, failed) => {
    const script = element(document.head, "script", "", { src, onload: () => done(script), onerror: failed });
  });
  script.remove();
  return unpack(Uint8Array.from(atob(script.packed), (letter) => letter.charCodeAt(0)));
}

/** The frames in a recording's files. It never offers a near miss. */
class Recording extends Store {
  files = [];
  copy = `copy${copies++}`; // ids are shared by the whole page, which may show a figure twice

  async load(src) {
    const file = await download(src);
    for (const [scene, svg] of Object.entries(file.stills ?? {})) this.stills.set(scene, await loadStill(svg));
    this.files.push(file);
  }

  exact(key) {
    const id = name(key), file = this.files.find(({ rows }) => id in rows);
    if (file && this.last?.id !== id) {
      const frame = JSON.parse(file.rows[id].map((k) => file.pieces[k]).join(""));
      const svg = frame.svg.replace(/(?: id="|href="#|url\(#)/g, `$&${this.copy}`);
      this.last = { ...frame, svg, id, scene: this.scene(key) };
    }
    return file && this.last;
  }

  nearest(key) {
    return this.exact(key);
  }
}

/** A figure that has no Python to ask. */
class Replay extends Figure {
  waiting = LOADING;

  wantedAhead() {
    return [];
  }
}

/** One figure on a page: its inputs, and the recording that suits the screen. */
class Recorded {
  constructor(el) {
    const plan = JSON.parse(el.querySelector("script").textContent);
    Object.assign(this, { el, plan, key: plan.controls.map(({ opening }) => opening) });
    this.rows = [...el.querySelectorAll(".gd-control")];
    this.rows.forEach((row, c) => this.listen(row, c));
    this.showInputs();
    this.build();
    if (!el.closest(".reveal")) PHONE.addEventListener("change", () => this.build());
    const watch = (rootMargin, act) =>
      new IntersectionObserver((seen) => act(seen.at(-1).isIntersecting), { rootMargin }).observe(el);
    watch("600px", (isNear) => isNear && this.load());
    watch("0px", (isSeen) => {
      this.isSeen = isSeen;
      if (isSeen) this.load();
      else if (this.figure.playing) this.figure.pause();
    });
  }

  build() {
    const { plan, el } = this, isNarrow = PHONE.matches && !el.closest(".reveal");
    this.view = isNarrow ? plan.narrow : plan.wide;
    const controls = plan.controls.map((control, c) => (
      { ...control, get: () => this.key[c], set: (position) => this.move(c, position) }));
    const old = this.figure;
    old?.close();
    for (const part of ["buttons", "parts", "caption", "status"]) old?.[part].remove();
    const figure = new Replay(el, { ...this.view, alt: plan.alt, controls }, () => {}, new Recording(controls));
    el.querySelector(".gd-controls").append(figure.buttons);
    el.classList.toggle("gd-narrow", isNarrow);
    figure.caption.dataset.longest = this.view.longest;
    figure.parts.addEventListener("pointerup", () => this.focusSlider(), true);
    figure.play = (isOneStep) => this.play(isOneStep);
    const hadBegun = this.loading;
    Object.assign(this, { figure, loading: null });
    if (hadBegun) this.load();
  }

  /** The opening frame, and then the rest for as long as the figure is in view. */
  load() {
    const { figure, view } = this, { files } = figure.store;
    const loadRest = async () => {
      while (files.length < (this.isSeen && figure === this.figure ? view.files.length : 1)) {
        await figure.store.load(this.plan.folder + view.files[files.length]);
        figure.refresh();
      }
    };
    this.loading = Promise.resolve(this.loading).then(loadRest).catch(() => {
      figure.waiting = LOST;
      figure.loseHope();
    });
    return this.loading;
  }

  /** The grid in which to move control `c`: one that disturbs the others least, and then the finest. */
  gridFor(c) {
    const shift = (positions, k) => k === c || k === this.figure.played ? 0
      : Math.abs(positions[closest(positions, this.key[k])] - this.key[k]) / this.plan.controls[k].stops.length;
    const cost = (grid) => 1e6 * grid.map(shift).reduce((sum, each) => sum + each) - grid[c].length;
    return least(this.plan.grids.filter((grid) => grid[c].length > 1), cost) ?? this.plan.grids[0];
  }

  /** The notches that control `c` can go to from here. A film may also have pictures between them. */
  places(c) {
    return this.gridFor(c)[c].filter((position) => this.plan.controls[c].stops.includes(position));
  }

  /** Go to the recorded setting that is nearest to this one. */
  move(c, position) {
    if (position === this.key[c]) return;
    const before = this.key, grid = this.gridFor(c).with(c, this.places(c));
    if (this.figure.ticking) position = grid[c].find((place) => place >= position);
    this.key = grid.map((places, k) => places[closest(places, k === c ? position : before[k])]);
    this.showInputs();
    this.key.forEach((at, k) => {
      const isNudged = at !== before[k] && k !== c && !this.figure.held?.tracks.some(({ control }) => control === k);
      const signs = this.rows[k].hidden ? this.el.querySelectorAll(".gd-grip") : [this.rows[k]];
      if (isNudged) signs.forEach((sign) => sign.animate({ background: ["#ffd966", "transparent"] }, 1500));
    });
    if (this.figure.playing && c !== this.figure.played) this.cutFilm();
    if (name(this.key) !== name(before)) this.figure.moved(c);
  }

  /** Hold each recorded picture for the ticks that lead up to it. */
  cutFilm() {
    const { played } = this.figure, { film } = this.plan.controls[played], recorded = this.gridFor(played)[played];
    this.figure.film = { ...film, values: film.values.map((value) => recorded.find((place) => place >= value)) };
  }

  play(isOneStep) {
    const { played } = this.figure, places = this.places(played);
    const next = places.find((place) => place > this.key[played]);
    this.cutFilm();
    if (!isOneStep || places.length === this.plan.controls[played].stops.length) {
      Replay.prototype.play.call(this.figure, isOneStep);
    } else {
      this.figure.pause();
      this.move(played, next ?? places[1]);
    }
  }

  /** If it is playing, go straight to where it would have stopped. */
  finish() {
    if (!this.figure.playing) return;
    this.figure.goTo(this.figure.playing.last);
    this.figure.pause();
  }

  /** Go back to the opening, but for some named values. With `plays`, play up to them. */
  async set(values = {}, plays = false) {
    const { figure } = this, { controls } = this.plan;
    const wanted = controls.map(({ name, named, opening }) => (name in values ? named[values[name]] : opening));
    figure.pause();
    wanted.forEach((position, c) => this.move(c, plays && c === figure.played ? 0 : position));
    if (!plays) return;
    this.play();
    if (controls[figure.played].name in values) figure.playing.last = wanted[figure.played];
  }

  listen(row, c) {
    const { stops } = this.plan.controls[c], input = row.querySelector("input");
    choices(row).forEach((button, notch) => (button.onclick = () => this.move(c, stops[notch])));
    if (!input) return;
    let isHeld = false;
    input.addEventListener("pointerdown", () => (isHeld = true));
    input.addEventListener("keydown", () => (isHeld = false));
    input.oninput = () => {
      const wanted = stops[input.value], now = this.key[c], places = this.places(c);
      // A key moves the slider by one notch, which may be too little to reach the next one recorded.
      const onward = places.filter((place) => isHeld || (place - now) * (wanted - now) > 0);
      this.move(c, onward[closest(onward, wanted)] ?? now);
      this.showInputs();
    };
    for (const button of row.querySelectorAll(".gd-notch")) {
      button.onclick = () => {
        isHeld = false;
        input.stepUp(button.value);
        input.oninput();
      };
    }
  }

  /** After a drag, the arrow keys move the ring's slider. On a slide they are for turning it. */
  focusSlider() {
    const c = this.figure.held?.tracks[0].control;
    if (!this.el.closest(".reveal")) this.rows[c]?.querySelector("input").focus({ preventScroll: true });
  }

  showInputs() {
    this.rows.forEach((row, c) => {
      const { stops, readouts } = this.plan.controls[c], notch = stops.indexOf(this.key[c]);
      const input = row.querySelector("input");
      choices(row).forEach((button, k) => (button.ariaPressed = k === notch));
      if (!input) return;
      input.value = notch;
      input.ariaValueText = input.nextSibling.textContent = readouts[notch];
    });
  }
}

for (const el of document.querySelectorAll(".gd-recorded")) el.recorded = new Recorded(el);

// The front page's figure plays by itself, once.
const opener = document.querySelector(".gd-opener .gd-recorded")?.recorded;
if (opener && !matchMedia("(prefers-reduced-motion)").matches) opener.load().then(() => opener.play());
