// Formulas and figures change size as they load. Hold a link's target in place until the reader moves.
let isHeld = performance.getEntriesByType("navigation")[0].type === "navigate";
addEventListener("hashchange", () => (isHeld = true));
for (const type of ["wheel", "touchstart", "pointerdown", "keydown"]) addEventListener(type, () => (isHeld = false));
new ResizeObserver(() => isHeld && document.querySelector(":target")?.scrollIntoView()).observe(document.querySelector("article"));
