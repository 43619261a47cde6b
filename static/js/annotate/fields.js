// Draws an item's fields, each in the look that its task asks for.

import { h } from "./dom.js";

const SHOWN_ALIASES = 6;

const text = (value, name = "") => h("p", { class: `verbatim ${name}`, dir: "auto" }, value);

/** An alias that the reply uses must not be among those that are folded away. */
function aliases([first, ...all], reply) {
  const used = (alias) => reply.toLowerCase().includes(alias.toLowerCase());
  const others = [...all.filter(used), ...all.filter((alias) => !used(alias))];
  const rest = others.slice(SHOWN_ALIASES);
  return [
    text(first, "main"),
    others.length > 0 && text(`Also: ${others.slice(0, SHOWN_ALIASES).join(" · ")}`, "muted small"),
    rest.length > 0 &&
      h("details", { class: "muted small" }, h("summary", {}, `${rest.length} more`), text(rest.join(" · "))),
  ];
}

function body(look, texts, reply) {
  if (look === "aliases") return aliases(texts, reply);
  if (look === "sources") return texts.map((one) => text([one.title, one.url, one.text].filter(Boolean).join("\n")));
  if (look === "turns" && (texts.length > 1 || texts[0].role)) {
    const said = (turn) => (turn.role ? `${turn.role}: ${turn.content}` : turn);
    const turns = h("ol", { class: "turns" }, texts.map((turn) => h("li", { class: "verbatim", dir: "auto" }, said(turn))));
    return h("div", { class: "earlier", tabindex: 0 }, turns);
  }
  return texts.map((one) => (one.trim() ? text(one) : text("(empty)", "muted")));
}

export function drawFields(fields, item) {
  const reply = String(item[fields.find(({ look }) => look === "focus")?.name] ?? "");
  const drawn = fields.map(({ name, title, look }) => {
    const texts = [item[name] ?? []].flat();
    // An empty reply, or a missing reference, is something that the annotator must see.
    const mustShow = look === "aliases" || (["focus", "side"].includes(look) && name in item);
    if (!texts.some(Boolean) && !mustShow) return null;
    const guide = item.sources?.length ? "the sources" : "what you know";
    const content = texts.length ? body(look, texts, reply) : text(`None was given. Go by ${guide}.`, "muted");
    return h("div", { class: `field ${look}`, "data-field": name }, h("p", { class: "eyebrow" }, title), content);
  });
  return h("div", { class: "fields" }, drawn);
}
