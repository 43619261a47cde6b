// Draws the figures of templates/_figure.html, in the page's colours, as they come into view.

// Plotly adds two inline style sheets, which the content policy refuses, unless elements with
// their ids exist. The second is for maps, and its id changes with Plotly's version.
const RULES_ID = "plotly.js-style-global";
const MAP_RULES_ID = "17ae9e42e4fa3e7c06fe95ec91b1119e5a4c05dc79afabe050bbaba88da47580";
const GRID = "rgba(128, 134, 144, 0.22)";
const CONFIG = { displayModeBar: false, showSendToCloud: false, responsive: true, showTips: false };

const figures = [...document.querySelectorAll("figure[data-plotly]")];
const specs = new Map(figures.map((f) => [f, JSON.parse(f.querySelector("script").textContent)]));

function load(tag, properties) {
  return new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement(tag), properties, { onload, onerror }));
  });
}

function loadPlotly({ plotly, styles }) {
  document.head.append(Object.assign(document.createElement("template"), { id: MAP_RULES_ID }));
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
  observer.unobserve(figure);
  await ready;
  if ("drawn" in figure.dataset) return;
  figure.dataset.drawn = "";
  const plot = await draw(figure);
  plot.on("plotly_hover", (event) => plot.classList.toggle("over-link", Boolean(linkOf(event))));
  plot.on("plotly_unhover", () => plot.classList.remove("over-link"));
  plot.on("plotly_click", (event) => linkOf(event) && location.assign(linkOf(event)));
}

const ready = loadPlotly(figures[0].dataset);
const observer = new IntersectionObserver(
  (entries) => entries.filter((entry) => entry.isIntersecting).forEach((entry) => show(entry.target)),
  { rootMargin: "2000px" },
);
for (const [figure, { layout }] of specs) {
  // Holding its place keeps the page from jumping when the figure is drawn.
  figure.querySelector(".figure-plot").style.height = `${layout.height}px`;
  observer.observe(figure);
}
addEventListener("beforeprint", () => figures.forEach(show));
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
  figures.filter((figure) => "drawn" in figure.dataset).forEach(draw);
});
