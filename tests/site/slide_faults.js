// What is wrong with the slide on show, in a window of 1280 by 720.
() => {
  const slide = Reveal.getCurrentSlide(), found = new Set();
  const box = (selector) => slide.querySelector(selector)?.getBoundingClientRect();
  const heading = slide.querySelector("h2");
  if (!heading.textContent.trim()) found.add("it has no heading");
  if (!slide.matches(".gd-title") && box("h2").height > 64) found.add("the heading takes two lines");
  if (!slide.querySelector(".gd-body").textContent.trim()) found.add("it is empty");
  if (slide.querySelector("mjx-merror, .gd-body details")) found.add("it has broken maths, or a fold");
  for (const part of slide.querySelectorAll(":is(header, .gd-body) *:not(script, noscript, .gd-stage, .gd-stage *, mjx-container *)")) {
    const { left, top, right, bottom } = part.getBoundingClientRect(), style = getComputedStyle(part);
    const words = [...part.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE).map((node) => node.data).join("");
    if (words.trim() && parseFloat(style.fontSize) < 24) found.add(`small text: ${words}`);
    if (!part.closest("pre, code") && /\*\*|\\[a-z(]|`/.test(words)) found.add(`raw markup: ${words}`);
    if (left < 0 || top < 0 || right > 1280 || bottom > 716) found.add("it runs off the screen");
    if (style.overflowX === "auto" && part.scrollWidth > part.clientWidth + 2) found.add("a line is cut off");
  }
  if (box(".gd-beside .gd-controls")?.height && box(".gd-said").bottom > box(".gd-controls").top) {
    found.add("the words cover the controls");
  }
  const isPlain = !slide.querySelector(".gd-options, .gd-derivation, .gd-question, .gd-answer");
  const prose = [...slide.querySelectorAll(".gd-body p")].map((each) => each.cloneNode(true));
  prose.forEach((each) => each.querySelectorAll(".math").forEach((maths) => maths.remove()));
  if (isPlain && prose.flatMap((each) => each.textContent.match(/\w+/g) ?? []).length > 65) found.add("it is wordy");
  if (box(".gd-part")?.height < 250 && box(".gd-part").width < 700) found.add("the picture is small");
  return [...found];
}
