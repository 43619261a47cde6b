// One text on a page: drawn or raw, with stretches of it marked.
//
// Offsets here count UTF-16 units, as JavaScript does. What is stored and sent counts code points,
// as Python does: `toPoints` and `toUnits` convert.

import { h } from "../annotate/dom.js";
import { drawMarkdown, drawPlain } from "./draw.js";
import { lastBefore } from "./markdown.js";

const MOST_EXTRAS = 500;

export const toPoints = (text, units) => [...text.slice(0, units)].length;

/** Spans whose offsets count code points, with them in units. */
export function toUnits(text, spans) {
  if (!spans.length) return [];
  const units = [0];
  for (const character of text) units.push(units.at(-1) + character.length);
  return spans.map((span) => ({ ...span, start: units[span.start] ?? text.length, end: units[span.end] ?? text.length }));
}

/** Options are `plain`, for a text that is no Markdown, and those of `drawMarkdown`. */
export function passage(raw, options = {}) {
  const element = h("div", { class: "passage" });
  const layers = new Map();
  const drawn = options.plain ? drawPlain(raw) : drawMarkdown(raw, options);
  let shown = drawn;
  let painted = new Set();
  element.append(...drawn.nodes);
  drawn.extras.slice(0, MOST_EXTRAS).forEach(improve);

  async function improve({ tex, display, leaf, code, language, lines }) {
    const { coloursOf, formulaOf } = await import("./extras.js").catch(() => ({}));
    if (tex) {
      const set = await formulaOf?.(tex, display);
      return set && leaf.element.replaceChildren(set);
    }
    let from = 0;
    const starts = lines.map((line) => (from += line.text.length) - line.text.length);
    for (const { start, end, kind } of (await coloursOf?.(code, language)) ?? []) {
      for (let n = lastBefore(starts, (at) => at <= start); starts[n] < end; n++) {
        const shift = lines[n].start - starts[n];
        (lines[n].colours ??= []).push({ start: start + shift, end: end + shift, kind, colour: true });
      }
    }
    if (shown === drawn) for (const line of lines) painted.add(line);
    repaint();
  }

  function leavesIn({ start, end }) {
    const { leaves } = shown;
    const found = [];
    for (let n = lastBefore(leaves, (leaf) => leaf.start <= start); leaves[n]?.start < end; n++) {
      if (leaves[n].end > start) found.push(leaves[n]);
    }
    return found;
  }

  function repaint() {
    const over = new Map([...painted].map((leaf) => [leaf, []]));
    painted = new Set();
    for (const span of [...layers.values()].flat()) {
      for (const leaf of leavesIn(span)) {
        if (!over.has(leaf)) over.set(leaf, []);
        over.get(leaf).push(span);
        painted.add(leaf);
      }
    }
    for (const [leaf, spans] of over) paintLeaf(leaf, spans);
  }

  function paintLeaf(leaf, spans) {
    const { element: box, text, start, end } = leaf;
    if (leaf.whole) return void (spans.length ? (box.dataset.marked = kindsOf(spans)) : delete box.dataset.marked);
    const all = [...(leaf.colours ?? []), ...spans];
    const inside = all.flatMap((span) => [span.start, span.end]).filter((at) => at > start && at < end);
    const cuts = [...new Set([start, ...inside, end])].sort((a, b) => a - b);
    const parts = cuts.slice(1).map((to, n) => {
      const words = text.slice(cuts[n] - start, to - start);
      const here = all.filter((span) => span.start <= cuts[n] && span.end >= to);
      const marks = here.filter((span) => !span.colour);
      const colour = here.find((span) => span.colour)?.kind;
      if (!marks.length) return colour ? h("span", { class: colour }, words) : words;
      const title = [...new Set(marks.map((span) => span.note).filter(Boolean))].join("\n") || null;
      return h("mark", { class: colour, "data-marked": kindsOf(marks), title }, words);
    });
    box.replaceChildren(...parts);
  }

  const kindsOf = (spans) => [...new Set(spans.map((span) => span.kind))].join(" ");

  return {
    element,
    raw,
    leaves: () => shown.leaves,
    /** Whether the raw text would look any different. */
    isMarkedUp: !options.plain && (drawn.extras.length > 0 || element.textContent.replace(/\s/g, "") !== raw.replace(/\s/g, "")),

    /** Replaces one layer of spans, each {start, end, kind, note}. */
    paint(layer, spans) {
      if (!spans.length && !layers.get(layer)?.length) return;
      layers.set(layer, spans);
      repaint();
    },

    spans: (layer) => layers.get(layer) ?? [],

    showRaw(wanted) {
      if (wanted === (shown !== drawn)) return;
      for (const leaf of painted) paintLeaf(leaf, []);
      shown = wanted ? drawPlain(raw) : drawn;
      painted = new Set(shown.leaves.filter((leaf) => leaf.colours));
      element.classList.toggle("raw", wanted);
      element.replaceChildren(...shown.nodes);
      repaint();
    },

    /** The place in the raw text of what a DOM range covers here, or null if it covers no word. */
    placeOf(range) {
      const touched = shown.leaves.filter((leaf) => range.intersectsNode(leaf.element));
      const covered = touched.map((leaf) => {
        const within = (node, offset, otherwise) => {
          if (leaf.whole || !leaf.element.contains(node)) return otherwise;
          const before = new Range();
          before.setStart(leaf.element, 0);
          before.setEnd(node, offset);
          return leaf.start + before.toString().length;
        };
        return { start: within(range.startContainer, range.startOffset, leaf.start), end: within(range.endContainer, range.endOffset, leaf.end) };
      });
      const some = range.collapsed ? covered : covered.filter(({ start, end }) => raw.slice(start, end).trim());
      if (!some.length) return null;
      let [start, end] = [some[0].start, some.at(-1).end];
      while (start < end && /\s/.test(raw[start])) start++;
      while (start < end && /\s/.test(raw[end - 1])) end--;
      return { start, end };
    },
  };
}
