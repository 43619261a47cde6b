// Draws an item's fields, each in the look that its task asks for: what was said, and beside it
// the evidence.

import { h } from "../annotate/dom.js";
import { gettext, ngettext } from "../annotate/words.js";
import { direction, link } from "./draw.js";
import { isAddress } from "./markdown.js";
import { passage } from "./passage.js";

const SHOWN_ALIASES = 6;
const OPEN_CHARACTERS = 600;
const OPEN_TURNS = 6;
const LONG_TURN = 240;
const LONG_TEXT = 320;
const LONG_ITEM = 800;

/** About how much room a text takes, in characters. */
export const sizeOf = (text) => text.length + 40 * (text.slice(0, 2000).split("\n").length - 1);
export const isLong = (text) => sizeOf(text) > LONG_TEXT;

const line = (text, name = "") => h("p", { class: `verbatim ${name}`, dir: direction(text) }, text);
const roleName = (role) =>
  ({ user: gettext("User"), assistant: gettext("Bot"), system: gettext("System prompt"), tool_call: gettext("Tool call"), tool: gettext("Tool result") })[role] ?? role;

/** Its content is drawn when it is first opened. */
function folded(name, summary, content) {
  const details = h("details", { class: name }, h("summary", {}, summary));
  details.addEventListener("toggle", () => details.append(content()), { once: true });
  return details;
}

/** Shows only the start of `content` until its button is pressed. */
export function clamped(content, name = "") {
  const onclick = () => {
    const open = box.classList.toggle("open");
    button.textContent = open ? gettext("Show less") : gettext("Show all");
    button.ariaExpanded = open;
  };
  const button = h("button", { type: "button", class: "more", "aria-expanded": "false", onclick }, gettext("Show all"));
  const box = h("div", { class: `clamp ${name}` }, content, button);
  return box;
}

/**
 * Returns `said` and `evidence` (elements, the second if there is any), `long`, and passages:
 * `judged` as {field, index, title, passage}, `sources`, `references` and, to show raw, `all`.
 * `onDraw(passage)` hears of those that are drawn later.
 */
export function drawItem(fields, item, onDraw = () => {}) {
  const textsOf = ({ name }) => [item[name] ?? []].flat();
  const count = fields.filter(({ look }) => look === "sources").flatMap(textsOf).length;
  const view = { judged: [], sources: [], references: [], all: [] };
  const [said, evidence] = [[], []];
  let size = 0;

  function drawn(text, options = { sources: count }) {
    const one = passage(text, options);
    if (!options.plain) view.all.push(one);
    onDraw(one);
    return one;
  }

  /** An alias that the reply uses must not be among those that are folded away. */
  function aliases([first, ...all]) {
    const reply = String(item[fields.find(({ look }) => look === "focus")?.name] ?? "").toLowerCase();
    const used = (alias) => reply.includes(alias.toLowerCase());
    const others = [...all.filter(used), ...all.filter((alias) => !used(alias))];
    const rest = others.slice(SHOWN_ALIASES);
    if (isLong(first)) view.references.push(drawn(first));
    return [
      isLong(first) ? view.references.at(-1).element : line(first, "main"),
      others.length > 0 && line(gettext("Also: {others}", { others: others.slice(0, SHOWN_ALIASES).join(" · ") }), "muted small"),
      rest.length > 0 && h("details", { class: "muted small" }, h("summary", {}, gettext("{count} more", { count: rest.length })), line(rest.join(" · "))),
    ];
  }

  function source({ title, url, text }) {
    const number = view.sources.push(drawn(text, { plain: true }));
    const name = isAddress(url) ? link(url, title || url) : [title, url].filter(Boolean).join(" · ");
    const heading = h("p", { class: "source-name", dir: "auto" }, h("span", { class: "source-number" }, number), name);
    const element = h("li", { class: "source" }, heading, view.sources.at(-1).element);
    element.style.setProperty("--size", sizeOf(text));
    return element;
  }

  function turn({ role, content, side }, whole) {
    if (role && !side) {
      const summary = [h("strong", {}, roleName(role)), " ", h("span", { dir: "auto" }, content.slice(0, 120))];
      return h("li", { class: "aside" }, folded("", summary, () => drawn(content, { plain: true }).element));
    }
    // An earlier answer's citations are of sources that are gone.
    const text = drawn(content, {}).element;
    return h("li", { class: `turn ${side}` }, role && h("p", { class: "speaker" }, roleName(role)), !whole && sizeOf(content) > LONG_TURN ? clamped(text) : text);
  }

  /** The last exchange is in view, and before it as much as is quick to read. */
  function thread(given, endsInQuestion) {
    const turns = given.map((one, n) =>
      typeof one === "string"
        ? { content: one, side: (given.length - n + endsInQuestion) % 2 ? "theirs" : "ours" }
        : { ...one, side: { user: "ours", assistant: "theirs" }[one.role] },
    );
    let [from, spoken, room] = [turns.length, 0, OPEN_CHARACTERS];
    for (; from > 0 && turns.length - from < OPEN_TURNS; from--) {
      const { side, content } = turns[from - 1];
      const need = side ? sizeOf(content) : 60;
      if (spoken >= 2 && need > room) break;
      [spoken, room] = [spoken + Boolean(side), room - need];
    }
    size += OPEN_CHARACTERS - room;
    const older = ngettext("{count} earlier turn", "{count} earlier turns", from);
    const latest = turns.slice(from).map((one) => turn(one, endsInQuestion && one === turns.at(-1)));
    return h(
      "div",
      { class: "thread" },
      from > 0 && folded("older", older, () => h("ol", {}, turns.slice(0, from).map((one) => turn(one, true)))),
      h("ol", {}, latest),
    );
  }

  function texts({ name, title, look, judged }, all) {
    const isList = Array.isArray(item[name]);
    const each = all.map((given, index) => {
      const text = String(given);
      if (!text.trim()) return line(gettext("(empty)"), "muted");
      const one = drawn(text);
      size += sizeOf(text);
      if (judged) view.judged.push({ field: name, index: isList ? index : undefined, title, passage: one });
      one.element.classList.toggle("long", isLong(text));
      return look === "side" && isLong(text) ? clamped(one.element, "on-phone") : one.element;
    });
    return each.length > 1 ? h("ol", { class: "members" }, each.map((one) => h("li", {}, one))) : each;
  }

  function body(field, all) {
    if (!all.length && field.look === "sources") return line(gettext("(empty)"), "muted");
    if (!all.length) return line(gettext("None was given. Go by what you know."), "muted");
    if (field.look === "aliases") return aliases(all);
    if (field.look === "sources") return h("ol", { class: "sources" }, all.map(source));
    const isThread = field.look === "turns" && (all.length > 1 || all[0].role);
    return isThread ? thread(all, !item.question && !item.text) : texts(field, all);
  }

  for (const field of fields) {
    const { name, title, look } = field;
    const all = textsOf(field);
    // An empty reply or list of sources is something to see. So is a missing reference, unless sources take its place.
    const mustShow = look === "aliases" ? !("sources" in item) : ["focus", "side", "sources"].includes(look) && name in item;
    if (!all.some(Boolean) && !mustShow) continue;
    const isEvidence = (look === "sources" && all.length > 0) || (look === "aliases" && isLong(all[0] ?? ""));
    const element = h("div", { class: `field ${look}`, "data-field": name }, h("p", { class: "eyebrow" }, title, look === "sources" && ` · ${all.length}`), body(field, all));
    (isEvidence ? evidence : said).push(element);
  }
  return Object.assign(view, {
    said: h("div", { class: "said" }, said),
    evidence: evidence.length ? h("div", { class: "evidence" }, evidence) : null,
    long: evidence.length > 0 || size > LONG_ITEM,
  });
}
