// Formulas and figures change size as they load. Hold a link's target in place until the reader moves.
const showTarget = () => document.querySelector(":target")?.scrollIntoView();
let hold = performance.getEntriesByType("navigation")[0].type === "navigate" ? showTarget : null;
addEventListener("hashchange", () => (hold = showTarget));
for (const type of ["wheel", "touchstart", "pointerdown", "keydown"]) addEventListener(type, () => (hold = null));
new ResizeObserver(() => hold?.()).observe(document.querySelector("article"));

// When a phone is turned, hold what was in the middle of its screen.
const upright = matchMedia("(orientation: portrait)");
let wasUpright = upright.matches, middle;
addEventListener("scroll", () => {
  if (upright.matches !== wasUpright) return;
  middle = document.elementFromPoint(innerWidth / 2, innerHeight / 2)?.closest("section > :not(section)") ?? middle;
});
upright.addEventListener("change", () => {
  const kept = middle;
  wasUpright = upright.matches;
  hold = () => kept?.scrollIntoView({ block: "center" });
  hold();
});
