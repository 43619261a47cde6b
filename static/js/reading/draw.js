// Turns a text into elements. Only tags that are named here are made, and the text only ever
// becomes text nodes, so nothing in it can run or load.
//
// Every word lies in a leaf: {element, text, start, end, gap}. `start` and `end` are its place in
// the raw text, and `gap` says that a new line or block comes before it.

import { h } from "../annotate/dom.js";
import { gettext } from "../annotate/words.js";
import { isAddress, parse } from "./markdown.js";

const LONGEST = 100_000;
const MOST_LINES = 2_000;
const TAGS = new Set("p ul ol li blockquote table thead tbody tr th td em strong s".split(" "));
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufeff\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
// [2], [1, 3], [1-3], [^2], [doc2], [Source: 2] and 【2†source】, and the line break of a table's cell.
const SPECIAL = /[[【]((?:(?:[\^#]|\p{L}{1,12}[:_]? ?)?\d{1,3}(?:[,;，、–-] ?|(?=[\]】†]))){1,20})(?:†[^\]】]{0,80})?[\]】]|<br ?\/?>/giu;

/**
 * By most of the words, or null without any. The first letter, which browsers go by, would
 * mislead where Arabic opens with a product's name: here it only breaks a tie.
 */
export function direction(text) {
  if (!RIGHT_TO_LEFT.test(text)) return /\p{L}/u.test(text) ? "ltr" : null;
  const votes = Array.from(text.slice(0, 2000).matchAll(/\p{L}[\p{L}\p{M}]*/gu), ([word]) => (RIGHT_TO_LEFT.test(word) ? 1 : -1));
  return (votes.reduce((sum, vote) => sum + vote, 0) || votes[0]) > 0 ? "rtl" : "ltr";
}

export function leafOf(text, start, end = start + text.length, attributes = {}) {
  return { element: h("span", attributes, text), text, start, end };
}

export const link = (href, ...children) =>
  h("a", { href, title: href, target: "_blank", rel: "noopener noreferrer nofollow" }, children);

/** The text as it is, with a direction for each line. */
export function drawPlain(raw) {
  const lines = raw.length > LONGEST ? [] : raw.split(/(?<=\n)/);
  let start = 0;
  const leafFor = (line) => leafOf(line, start, (start += line.length), { class: line.trim() ? "line" : "line blank", dir: direction(line) });
  const leaves = lines.length && lines.length <= MOST_LINES ? lines.map(leafFor) : [leafOf(raw, 0, raw.length, { class: "line many" })];
  return { nodes: leaves.map((leaf) => leaf.element), leaves, extras: [] };
}

/**
 * `sources` is how many there are to cite. Without `controls`, nothing in it takes the focus.
 * `extras` lists the code and formulas, which are drawn as plain text for now.
 */
export function drawMarkdown(raw, { sources = 0, controls = true }) {
  const tokens = raw.length <= LONGEST && parse(raw);
  if (!tokens) return drawPlain(raw);
  const [leaves, extras, root] = [[], [], h("div")];
  const open = [root];
  let gap = false;

  function add(parent, leaf) {
    leaves.push(Object.assign(leaf, { gap }));
    parent.append(leaf.element);
    gap = false;
    return leaf;
  }

  function words(parent, text, start) {
    let done = 0;
    const upTo = (end, into) => {
      if (end > done) add(into, leafOf(text.slice(done, end), start + done));
      done = end;
    };
    for (const { 0: found, 1: cited, index } of text.matchAll(SPECIAL)) {
      if (found[0] === "<") {
        if (!open.at(-1).matches("td, th")) continue;
        upTo(index, parent);
        parent.append(h("br"));
        [done, gap] = [index + found.length, true];
      } else if (controls && !parent.closest("a")) {
        const numbers = [...found.slice(0, cited.length + 1).matchAll(/\d+/g)];
        for (const { 0: digits, index: at } of numbers.filter(([n]) => n >= 1 && n <= sources)) {
          const [from, to] = numbers.length > 1 ? [at, at + digits.length] : [0, found.length];
          const label = gettext("Source {number}", { number: digits });
          upTo(index + from, parent);
          upTo(index + to, parent.appendChild(h("button", { type: "button", class: "cite", "data-source": digits - 1, title: label })));
        }
      }
    }
    upTo(text.length, parent);
  }

  function formula(parent, { content }, start, end) {
    const display = !/^(\$[^$]|\\\()/.test(content);
    const delimiter = content.startsWith("\\begin") ? 0 : content[0] === "$" && !display ? 1 : 2;
    // TeX would take the rest of the line after "50%" for a comment, and drop it.
    const tex = content.slice(delimiter, content.length - delimiter).replace(/(?<!\\)%/g, "\\%");
    const attributes = { class: display ? "formula display" : "formula", dir: "ltr", tabindex: display && controls && 0 };
    extras.push({ tex, display, leaf: add(parent, Object.assign(leafOf(content, start, end, attributes), { whole: true })) });
  }

  function inline(block, { children, content, place, map }) {
    const newLine = () => block.appendChild(h("span", { class: "line" }));
    const within = [newLine()];
    let cursor = 0;
    for (const child of children) {
      const parent = within.at(-1);
      const length = child.content.length;
      if (child.type === "softbreak" || child.type === "hardbreak") {
        // Indentation stays, since code does not always come in a fence.
        const indent = /^[ \t]*/.exec(content.slice(content.indexOf("\n", child.at) + 1))[0];
        if (!parent.lastChild?.matches?.(".display")) parent.append("\n");
        if (within.length === 1) within[0] = newLine();
        within.at(-1).append(indent);
        gap = true;
      } else if (child.nesting < 0) {
        const closed = within.pop();
        if (closed.matches("a") && !closed.textContent.trim()) closed.append(closed.title);
      } else if (child.type === "link_open") {
        const href = child.attrGet("href");
        within.push(parent.appendChild(controls && isAddress(href) ? link(href) : h("u")));
      } else if (child.nesting > 0) {
        within.push(parent.appendChild(h(TAGS.has(child.tag) ? child.tag : "span")));
      } else if (child.type === "image") {
        const [href, start] = [child.attrGet("src"), place(child.at)];
        const box = controls && isAddress(href) && !parent.closest("a") ? link(href) : h("span");
        const text = gettext("Image, not loaded: {name}", { name: child.content || href.slice(0, 80) });
        add(parent.appendChild(box), Object.assign(leafOf(text, start, place(child.at + length + 2) + 1, { class: "image" }), { whole: true }));
      } else if (child.type === "formula") {
        formula(parent, child, place(child.at), place(child.at + length - 1) + 1);
      } else if (length) {
        const isCode = child.type === "code_inline";
        const into = isCode ? parent.appendChild(h("code", { dir: "ltr" })) : parent;
        const from = Math.max(cursor, child.at + (isCode ? child.markup.length : 0));
        const at = from + Math.max(0, content.slice(from, from + length + 200).replaceAll("\n", " ").indexOf(child.content));
        cursor = at + length;
        // The raw text has something more at a line break, and before a bar in a cell.
        let done = at;
        for (const part of content.slice(at, cursor).split(map ? /(?<=\n)/ : /(?=\|)/)) {
          const text = child.content.slice(done - at, done - at + part.length);
          if (isCode) add(into, leafOf(text, place(done)));
          else words(into, text, place(done));
          done += part.length;
        }
      }
    }
    for (const line of block.querySelectorAll(":scope > .line")) setDirection(line);
  }

  function code(parent, { content: all, info, place }) {
    const content = all.replace(/\n$/, "");
    const box = h("code");
    const lines = [];
    let from = 0;
    for (const line of content ? content.split(/(?<=\n)/) : []) {
      lines.push(add(box, leafOf(line, place(from))));
      from += line.length;
    }
    const language = info.trim();
    parent.append(h("pre", { dir: "ltr", "data-language": language || null }, box));
    if (language && content) extras.push({ language: language.split(/\s/)[0], code: content, lines });
  }

  for (const token of tokens) {
    const parent = open.at(-1);
    gap = true;
    if (token.nesting < 0) {
      const closed = open.pop();
      if (closed.matches("ul, ol, li, blockquote, table")) setDirection(closed);
      if (closed.matches("ol")) number(closed);
    } else if (token.nesting > 0) {
      const element = h(TAGS.has(token.tag) ? token.tag : "p");
      // Headings of a bot's are no headings of this page.
      if (token.type === "heading_open") element.className = `heading ${token.tag}`;
      if (token.type === "list_item_open" && token.info) element.value = token.info;
      if (token.hidden) element.className = "tight";
      const style = token.attrGet?.("style");
      if (style) element.className = style.replace("text-align:", "to-");
      parent.append(token.tag === "table" ? h("div", { class: "wide", tabindex: controls && 0 }, element) : element);
      open.push(element);
    } else if (token.type === "inline") inline(parent, token);
    else if (token.type === "hr") parent.append(h("hr"));
    else if (token.type === "formula_block") formula(parent, token, token.place(0), token.place(token.content.length - 1) + 1);
    else code(parent, token);
  }
  return leaves.length ? { nodes: [...root.children], leaves, extras } : drawPlain(raw);
}

/** Items keep the numbers that were written, which may be years or ranks. Only "1. 1. 1." counts up. */
function number(list) {
  const items = [...list.children];
  if (items.every(({ value }) => value === 1)) items.forEach((item, n) => (item.value = n + 1));
  list.style.setProperty("--digits", items.reduce((most, { value }) => Math.max(most, String(value).length), 0));
}

/** Code and formulas have no say in the direction. */
function setDirection(element) {
  const leaves = element.querySelectorAll("span:not(.line, .formula, code > *)");
  const found = direction(Array.prototype.slice.call(leaves, 0, 200).map((leaf) => leaf.textContent).join(" "));
  if (found) element.dir = found;
}
