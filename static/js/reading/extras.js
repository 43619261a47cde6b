// Colours code and sets formulas. The libraries load when a text first needs them, and run in a
// worker, so that no text can hold up the page. Until then, or if they fail, the plain text stays.

const LONGEST = 20_000;
const PATIENCE_MS = 3000;
const MATHML = "http://www.w3.org/1998/Math/MathML";
const ELEMENTS = /^(math|m(i|n|o|s|text|space|row|frac|sqrt|root|style|padded|phantom|enclose|sub|sup|subsup|under|over|underover|multiscripts|prescripts|table|tr|td)|none)$/;
const ATTRIBUTES = /^(display|displaystyle|scriptlevel|mathvariant|mathsize|form|fence|separator|stretchy|symmetric|largeop|movablelimits|accent|accentunder|[lr]space|m(in|ax)size|width|height|depth|voffset|linethickness|notation|columnalign|columnspan|rowspan)$/;
// Nothing that takes an address, moves out of its box or hides words.
const STYLES = /^(padding|border-(top|right|bottom|left)-(width|style)|text-align|math-|font-(weight|style)|display$|width$)/;

const jobs = [];
let worker, timer;

function ask(job) {
  return new Promise((resolve) => {
    if (jobs.push({ job, resolve }) === 1) send();
  });
}

function send() {
  if (!worker) {
    worker = new Worker(new URL("worker.js", import.meta.url));
    worker.onmessage = ({ data }) => (data.started ? (timer = setTimeout(giveUp, PATIENCE_MS)) : finish(data.markup));
    worker.onerror = giveUp;
  }
  worker.postMessage(jobs[0].job);
}

function giveUp() {
  worker.terminate();
  worker = null;
  finish();
}

function finish(markup) {
  clearTimeout(timer);
  // The content policy would report a style attribute even in this document, which is never shown.
  const inert = markup?.replace(/<[^<>]*>/g, (tag) => tag.replaceAll(' style="', ' data-style="'));
  jobs.shift()?.resolve(inert && new DOMParser().parseFromString(`<body>${inert}`, "text/html").body);
  if (jobs.length) send();
}

/** The stretches of `code` that have a colour, as {start, end, kind}. */
export async function coloursOf(code, language) {
  const body = code.length <= LONGEST && (await ask({ code, language }));
  const found = [];
  let at = 0;
  (function walk(node, kind) {
    for (const child of node.childNodes ?? []) {
      if (child.nodeType !== Node.TEXT_NODE) walk(child, /hljs-\w+/.exec(child.className)?.[0] ?? kind);
      else if (kind) found.push({ start: at, end: (at += child.length), kind });
      else at += child.length;
    }
  })(body || {});
  return found;
}

/** A formula as MathML, or nothing if it has a mistake. */
export async function formulaOf(tex, display) {
  const body = tex.length <= LONGEST && (await ask({ tex, display }));
  if (!body?.firstChild) return null;
  if (!document.getElementById("formula-styles")) {
    const href = new URL("../../vendor/temml/Temml-Local.css", import.meta.url);
    document.head.append(Object.assign(document.createElement("link"), { id: "formula-styles", rel: "stylesheet", href }));
  }
  return copy(body.firstChild);
}

function copy(node) {
  if (node.nodeType !== Node.ELEMENT_NODE) return node.textContent;
  const element = document.createElementNS(MATHML, ELEMENTS.test(node.localName) ? node.localName : "mrow");
  for (const { name, value } of node.attributes) if (ATTRIBUTES.test(name)) element.setAttribute(name, value);
  element.classList.add(...[...node.classList].filter((name) => /^(tml|wbk|chr|ff|math)/.test(name)));
  for (const rule of (node.getAttribute("data-style") ?? "").split(";")) {
    const [name, value] = rule.split(":").map((part) => part.trim());
    if (STYLES.test(name)) element.style.setProperty(name, value);
  }
  element.append(...Array.from(node.childNodes, copy));
  return element;
}
