// An item to read: its raw text on request, citations that lead to their sources, and for a chosen
// sentence the passages that share its words.

import { h, keyCap } from "../annotate/dom.js";
import { gettext, ngettext } from "../annotate/words.js";
import { drawItem } from "./item.js";
import { matches, sentencesOf } from "./matching.js";

const EXCERPT = 220;
const scrolls = (box) => box.scrollHeight > box.clientHeight + 1 && getComputedStyle(box).overflowY === "auto";
const overlaps = (a, b) => a.start < b.end && b.start < a.end;

/** A choice that holds from one item to the next. */
let raw = false;

export function tool(label, key, onclick) {
  return h("button", { type: "button", class: "tool", "aria-keyshortcuts": key, onclick }, h("span", {}, label), keyCap(key));
}

/** Where in the text a click was. */
function caretAt({ clientX: x, clientY: y }) {
  const position = document.caretPositionFromPoint?.(x, y);
  if (!position) return document.caretRangeFromPoint?.(x, y);
  const range = new Range();
  range.setStart(position.offsetNode, position.offset);
  return range;
}

export function openReader(fields, item) {
  const view = drawItem(fields, item, (passage) => passage.isMarkedUp && passage.showRaw(raw));
  const { judged, said, evidence } = view;
  const backing = [...view.references, ...view.sources];
  const page = h("div", { class: evidence ? "fields beside" : "fields", onclick }, said, evidence);
  const peek = h("div", { class: "peek", role: "status" });
  const spoken = h("p", { class: "visually-hidden", "aria-live": "polite" });
  const rawButton = tool(gettext("Raw"), "=", toggleRaw);
  const singles = judged.filter(({ index }) => index === undefined);
  const jumps = singles.slice(0, 2).map(({ title, passage }) => [singles.length > 1 ? title : gettext("Answer"), passage.element]);
  if (evidence) jumps.push([view.sources.length ? gettext("Sources") : gettext("Reference"), evidence]);
  const jump = ([title, target]) => tool(title, null, () => reveal(target.closest(".field") ?? target, true));
  const advice = h("p", { class: "advice" }, backing.length > 0 && gettext("Choose a sentence to find its words in the sources."));
  const tools = h("div", { class: "tools" }, view.long && jumps.length > 1 && h("span", { class: "jumps" }, jumps.map(jump)), advice, rawButton);
  const element = h("div", { class: view.long ? "reader long" : "reader" }, page, spoken, peek, tools);
  let chosen = null; // One of `judged`, with a start and an end.

  /** The nearest box around `target` that scrolls, if it is not the page. */
  const paneOf = (target) => [said, evidence, page].find((box) => box?.contains(target) && scrolls(box));

  function reveal(target, atTop = false) {
    element.classList.add("jumping");
    target.closest(".clamp:not(.open)")?.querySelector(":scope > .more").click();
    const pane = paneOf(target);
    if (!pane) return target.scrollIntoView({ block: atTop ? "start" : "nearest" });
    const [box, { top, bottom }] = [pane.getBoundingClientRect(), target.getBoundingClientRect()];
    if (atTop) pane.scrollTop += top - box.top - 8;
    else if (top < box.top || bottom > box.bottom - 24) pane.scrollTop += top - box.top - box.height / 4;
  }

  function showSource(number) {
    const source = view.sources[number]?.element.parentElement;
    for (const other of page.querySelectorAll(".source")) other.classList.toggle("cited", other === source);
    if (!source) return;
    reveal(source, true);
    const shared = source.querySelector("[data-marked]");
    if (shared) reveal(shared);
  }

  function toggleRaw() {
    raw = !raw;
    update();
  }

  function update() {
    for (const passage of view.all) if (passage.isMarkedUp) passage.showRaw(raw);
    rawButton.ariaPressed = raw;
    rawButton.hidden = !view.all.some((passage) => passage.isMarkedUp);
  }

  const wordsIn = (place) => sentencesOf(place.passage).filter((one) => overlaps(one, place)).flatMap((one) => one.words.filter((word) => overlaps(word, place)));

  /** `selected` says that the browser shows the choice, which painting it would undo. */
  function choose(place, selected = false) {
    chosen = place;
    if (!selected) for (const { passage } of judged) passage.paint("chosen", place?.passage === passage ? [{ ...place, kind: "chosen" }] : []);
    const found = place && backing.length ? matches(wordsIn(place), backing) : [];
    for (const passage of backing) {
      const own = found.filter((one) => one.passage === passage);
      const words = own.flatMap((one) => one.words.map((word) => ({ ...word, kind: "shared" })));
      passage.paint("shared", [...own.map((one) => ({ ...one, kind: "passage" })), ...words]);
    }
    peek.replaceChildren(...(place && backing.length ? [summary(found)] : []));
    if (found.length && paneOf(evidence) === evidence) reveal(markOf(found[0]));
    element.dispatchEvent(new Event("choice"));
  }

  function markOf({ passage, start }) {
    const leaf = passage.leaves().find((one) => one.end > start);
    let at = leaf.start;
    return [...leaf.element.childNodes].find((node) => (at += node.textContent.length) > start && node.matches?.("mark")) ?? leaf.element;
  }

  /** Each press of it leads to the next passage. */
  function summary(found) {
    if (!found.length) return h("p", {}, gettext("No passage shares many of these words."));
    const [{ passage, start, end }] = found;
    const number = view.sources.indexOf(passage) + 1;
    const excerpt = h("span", { class: "excerpt", dir: "auto" }, number > 0 && h("span", { class: "source-number" }, number), passage.raw.slice(start, Math.min(end, start + EXCERPT)));
    let next = Number(paneOf(evidence) === evidence);
    const said = ngettext("{count} passage shares these words.", "{count} passages share these words.", found.length);
    const onclick = () => reveal(markOf(found[next++ % found.length]));
    return h("button", { type: "button", "aria-keyshortcuts": ".", onclick }, h("strong", {}, said), " ", keyCap("."), excerpt);
  }

  function placeOf(range) {
    for (const one of range ? judged : []) {
      const place = range.intersectsNode(one.passage.element) && one.passage.placeOf(range);
      if (place) return { ...one, ...place };
    }
    return null;
  }

  /** What is selected in a judged text, if anything. */
  function selection() {
    const { isCollapsed, rangeCount } = getSelection();
    return !isCollapsed && rangeCount ? placeOf(getSelection().getRangeAt(0)) : null;
  }

  function onclick(event) {
    const cite = event.target.closest(".cite");
    if (cite) return showSource(Number(cite.dataset.source));
    if (event.target.closest("a, button, summary") || !judged.some(({ passage }) => passage.element.contains(event.target))) return;
    if (selection()) return choose(selection(), true);
    const at = placeOf(caretAt(event));
    if (!at) return;
    const holds = (span) => span.start <= at.start && at.start <= span.end;
    const marked = event.target.closest("[data-marked]") && at.passage.spans("marks").find(holds);
    const { start, end } = marked || (sentencesOf(at.passage).findLast(holds) ?? {});
    const again = chosen?.passage === at.passage && chosen.start === start && chosen.end === end;
    choose(again || start === undefined ? null : { ...at, start, end });
    if (marked?.source != null) showSource(marked.source);
    const own = chosen && at.passage.element.querySelector("[data-marked~=chosen]");
    if (own && !own.closest(".clamp") && paneOf(own)) reveal(own);
  }

  function step(by) {
    const all = judged.filter(({ passage }) => passage.element.offsetParent).flatMap((one) => sentencesOf(one.passage).map(({ start, end }) => ({ ...one, start, end })));
    const at = chosen ? all.findIndex((one) => one.passage === chosen.passage && overlaps(one, chosen)) : -1;
    chooseByKey(all.at(at < 0 ? Math.min(by, 0) : (at + by) % all.length));
  }

  /** Drops the first or the last word of the choice. */
  function trim(by) {
    const words = chosen ? wordsIn(chosen) : [];
    if (words.length < 2) return;
    const kept = by > 0 ? words.slice(1) : words.slice(0, -1);
    chooseByKey({ ...chosen, start: kept[0].start, end: kept.at(-1).end });
  }

  function chooseByKey(place) {
    if (!place) return;
    getSelection().removeAllRanges();
    choose(place);
    spoken.textContent = place.passage.raw.slice(place.start, place.end);
    reveal(place.passage.element.querySelector("[data-marked~=chosen]") ?? place.passage.element);
  }

  // A widget says so when it shows another part of the item.
  element.addEventListener("turn", () => (choose(null), (page.scrollTop = 0)));
  update();
  return {
    element,
    tools,
    judged,
    long: view.long,
    choose,
    selection,
    chosen: () => chosen,

    /** Call it once the item is on the page. It brings the start of the answer into view. */
    settle() {
      update(); // Raw text may have been asked for since it was drawn.
      for (const pane of [said, evidence, page]) if (pane && getComputedStyle(pane).overflowY === "auto") pane.tabIndex = 0;
      const answer = judged[0]?.passage.element.closest(".field");
      const pane = answer && paneOf(answer);
      if (!pane) return;
      const box = pane.getBoundingClientRect();
      const { top, height } = answer.getBoundingClientRect();
      const wanted = singles.length > 1 ? singles[1].passage.element.getBoundingClientRect().top + 80 - top : 0;
      pane.scrollTop = Math.min(top - box.top, top + Math.max(wanted, Math.min(height + 8, box.height * (pane === said ? 0.4 : 0.55))) - box.bottom);
    },

    /** Acts on a key press, and says whether it was one of the reader's. */
    press({ key, shiftKey }) {
      const by = { ArrowRight: 1, ArrowLeft: -1 }[key];
      if (by) (shiftKey ? trim : step)(by);
      else if (key === "=") toggleRaw();
      else if (key === "." && peek.querySelector("button")) peek.querySelector("button").click();
      else if (key === "Escape" && chosen) choose(null);
      else return false;
      return true;
    },

    /** The keys that would scroll the page scroll the text instead, and with Shift the sources. */
    scroll({ key, shiftKey, target }) {
      const pane = !page.contains(target) && paneOf((shiftKey && key !== " " && evidence) || said);
      const by = { PageDown: 0.85, PageUp: -0.85, " ": shiftKey ? -0.85 : 0.85, ArrowDown: 0.15, ArrowUp: -0.15 }[key];
      if (pane && by) pane.scrollTop += by * pane.clientHeight;
      return Boolean(pane && by);
    },
  };
}
