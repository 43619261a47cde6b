// Draws the figures of templates/_figure.html, in the page's colours.

// Plotly adds two inline style sheets, which the content policy refuses, unless elements with
// their ids exist. The second is for maps, and the page gives its id.
const RULES_ID = "plotly.js-style-global";
const GRID = "rgba(128, 134, 144, 0.22)";
const CONFIG = { displayModeBar: false, showSendToCloud: false, responsive: true, showTips: false };

const figures = [...document.querySelectorAll("figure[data-plotly]")];
const specs = new Map(figures.map((f) => [f, JSON.parse(f.querySelector("script").textContent)]));

function load(tag, properties) {
  return new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement(tag), properties, { onload, onerror }));
  });
}

function loadPlotly({ plotly, styles, mapRules }) {
  document.head.append(Object.assign(document.createElement("template"), { id: mapRules }));
  return Promise.all([
    load("link", { id: RULES_ID, className: "no-inline-styles", rel: "stylesheet", href: styles }),
    load("script", { src: plotly }),
  ]);
}

function linkOf({ points: [{ data, pointNumber }] }) {
  const link = [pointNumber].flat().reduce((links, at) => links?.[at], data.meta?.links);
  const url = link && new URL(link, location.href);
  return url && url.origin === location.origin ? url.href : null;
}

function draw(figure) {
  const { data, layout } = structuredClone(specs.get(figure));
  const { color, fontFamily } = getComputedStyle(figure);
  layout.font = { color, family: fontFamily, size: 13 };
  for (const axis of [layout.xaxis, layout.yaxis]) {
    axis.gridcolor = GRID;
    if (axis.title) Object.assign(axis.title, { font: { size: 13 }, standoff: 12 });
  }
  if (figure.clientWidth < 480) layout.font.size = 11;
  for (const trace of data) {
    if (trace.type === "heatmap") trace.textfont = { color, size: 13 };
    for (const whiskers of [trace.error_x, trace.error_y]) if (whiskers) whiskers.color ??= color;
  }
  return Plotly.react(figure.querySelector(".figure-plot"), data, layout, CONFIG);
}

async function show(figure) {
  figure.dataset.drawn = "";
  figure.querySelector(".figure-plot").replaceChildren();
  const plot = await draw(figure);
  plot.on("plotly_hover", (event) => plot.classList.toggle("over-link", Boolean(linkOf(event))));
  plot.on("plotly_unhover", () => plot.classList.remove("over-link"));
  plot.on("plotly_click", (event) => linkOf(event) && location.assign(linkOf(event)));
}

const pause = () => new Promise((resolve) => setTimeout(resolve));

// The text is painted before Plotly is parsed. Then one figure is drawn at a time, from the top,
// so that the page stays responsive. A folded one has no width, and waits until it is opened.
let queue = new Promise(requestAnimationFrame).then(() => loadPlotly(figures[0].dataset));
const observer = new ResizeObserver((entries) => {
  for (const { target } of entries.filter((entry) => entry.contentRect.width)) {
    observer.unobserve(target);
    queue = queue.then(() => show(target)).catch(console.error).then(pause);
  }
});
for (const [figure, { layout }] of specs) {
  // Holding its place keeps the page from jumping when the figure is drawn.
  figure.querySelector(".figure-plot").style.height = `${layout.height}px`;
  observer.observe(figure);
}
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
  figures.filter((figure) => "drawn" in figure.dataset).forEach(draw);
});
