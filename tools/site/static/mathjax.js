// MathJax, zipped. A plain web server compresses nothing, and unzipped it outweighs the rest of a page.
(MathJax.loader ??= {}).paths = { mathjax: new URL("mathjax", document.currentScript.src).href };
fetch("data:;base64,PACKED")
  .then(({ body }) => new Response(body.pipeThrough(new DecompressionStream("gzip"))).text())
  .then((text) => document.head.append(Object.assign(document.createElement("script"), { text })));
