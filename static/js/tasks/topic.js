// Picks a node of a taxonomy: a letter for the topic, a digit for each level below, or by typing.

import { choice, h, KEYS } from "../annotate/dom.js";
import { desk, drawFields } from "../annotate/fields.js";
import { gettext } from "../annotate/words.js";

const OTHER = "other";
const LETTERS = KEYS.slice(9);
const DIGITS = [..."1234567890"];
const MATCHES = 7;

const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const words = (path) => path.map((node) => node.name).join(" › ");
const pathsOf = (nodes, above = []) =>
  nodes.flatMap((node) => [[...above, node], ...pathsOf(node.children, [...above, node])]);

/** A topic gets its initial where that is free, else another of its letters, else any. */
function lettersFor(topics) {
  const keys = new Map([[OTHER, "o"]]);
  const free = new Set(LETTERS.filter((letter) => letter !== "o"));
  for (const wishes of [(name) => [name[0]], (name) => [...name], () => LETTERS]) {
    for (const { id, name } of topics) {
      const letter = !keys.has(id) && wishes(fold(name)).find((one) => free.has(one));
      if (free.delete(letter)) keys.set(id, letter);
    }
  }
  return keys;
}

function drawSearch(paths, choose) {
  let found = [];
  let at = 0;
  const list = h("ul", { id: "matches", class: "matches", role: "listbox", "aria-label": gettext("Matching topics"), hidden: true });
  const input = h("input", {
    type: "search",
    role: "combobox",
    placeholder: gettext("Type a topic or subtopic"),
    autocomplete: "off",
    "aria-label": gettext("Search topics"),
    "aria-controls": "matches",
    "aria-expanded": "false",
    oninput: search,
    onblur: () => ((input.value = ""), search()),
    onkeydown(event) {
      if (event.isComposing || !input.value || !["Enter", "ArrowDown", "ArrowUp"].includes(event.key)) return;
      event.preventDefault();
      if (!found.length) return;
      if (event.key === "Enter") return take(found[at]);
      at = (at + found.length + (event.key === "ArrowDown" ? 1 : -1)) % found.length;
      show();
    },
  });

  function take(path) {
    input.closest("[tabindex]").focus({ preventScroll: true });
    choose(path, true);
  }

  function search() {
    const typed = fold(input.value).trim();
    const rank = (path) => {
      const name = fold(path.at(-1).name);
      return name === typed ? 0 : name.startsWith(typed) ? 1 : 2;
    };
    const fits = (path) => typed.split(/\s+/).every((word) => fold(words(path)).includes(word));
    found = typed ? paths.filter(fits).sort((a, b) => rank(a) - rank(b)).slice(0, MATCHES) : [];
    at = 0;
    show();
  }

  function show() {
    const option = (path, index) =>
      h(
        "li",
        {
          id: `match-${index}`,
          role: "option",
          "aria-selected": String(index === at),
          // A press would blur the box, and so close the list, before the click.
          onmousedown: (event) => event.preventDefault(),
          onclick: () => take(path),
        },
        words(path),
      );
    const nothing = h("li", { role: "option", "aria-disabled": "true", class: "muted" }, gettext("Nothing matches. Try “other”."));
    list.replaceChildren(...(found.length ? found.map(option) : [nothing]));
    list.hidden = !input.value.trim();
    input.setAttribute("aria-expanded", String(!list.hidden));
    input.setAttribute("aria-activedescendant", found.length ? `match-${at}` : "");
  }

  return h("div", { class: "search" }, h("kbd", { "aria-hidden": "true" }, "/"), input, list);
}

export function draw(task, item, given) {
  const paths = pathsOf(task.topics);
  const letters = lettersFor(task.topics);
  let path = paths.find((one) => one.at(-1).id === (given?.subtopic ?? given?.topic)) ?? [];

  const proposal = h("input", { type: "text", maxlength: 80, dir: "auto", value: given?.proposal, enterkeyhint: "done" });
  const proposing = h(
    "label",
    { class: "question proposal" },
    h("span", {}, gettext("Propose a name for this topic"), h("span", { class: "muted" }, " ", gettext("Optional"))),
    proposal,
  );
  const below = h("div", { class: "levels" });
  const levels = [drawLevel([], task.topics)];

  function drawLevel(above, nodes) {
    const options = nodes.map((node, index) => {
      const key = above.length ? DIGITS[index] : letters.get(node.id);
      const onclick = () => toggle([...above, node], false);
      const option = choice({ name: `level-${above.length}`, title: node.name, key, onclick });
      option.label.title = node.help;
      return { ...option, node, key };
    });
    const legend = above.length
      ? [gettext("Within {topic}", { topic: above.at(-1).name }), h("span", { class: "muted" }, " ", gettext("If one fits"))]
      : gettext("Topic");
    const choices = h("div", { class: "choices compact" }, options.map((option) => option.label));
    return { above, options, element: h("fieldset", { class: "question" }, h("legend", {}, legend), choices) };
  }

  function toggle(picked, byKey) {
    const again = picked.length > 1 && picked.at(-1) === path.at(-1);
    choose(again ? picked.slice(0, -1) : picked, byKey);
  }

  function choose(picked, byKey) {
    path = picked;
    update();
    if (byKey && path[0].id === OTHER && !path[0].children.length) proposal.focus();
    below.scrollIntoView({ block: "nearest" });
  }

  const described = h("p", { class: "helptext mt-1" });

  function update() {
    // Levels that stay are left alone, so that they keep the focus.
    while (levels.length > 1 && levels.at(-1).above.at(-1) !== path[levels.length - 2]) levels.pop().element.remove();
    while (path[levels.length - 1]?.children.length) {
      const above = path.slice(0, levels.length);
      levels.push(drawLevel(above, above.at(-1).children));
      described.before(levels.at(-1).element);
    }
    levels.forEach((level, depth) => {
      level.element.classList.toggle("waiting", depth > 0 && level !== levels.at(-1));
      for (const { input, node } of level.options) input.checked = node === path[depth];
    });
    described.textContent = path.at(-1)?.help ?? "";
    proposing.hidden = path[0]?.id !== OTHER;
  }

  function press(key, again) {
    const level = DIGITS.includes(key) ? levels.at(-1) : levels[0];
    const option = level.options.find((one) => one.key === key);
    if (option && !(again && option.node === path.at(-1))) toggle([...level.above, option.node], true);
    return Boolean(option);
  }

  below.append(described, proposing);
  update();
  const element = desk(drawFields(task.fields, item), drawSearch(paths, choose), levels[0].element, below);
  element.classList.add("topic-sheet");
  return {
    element,
    press,
    answer: () => ({
      topic: path[0]?.id ?? null,
      subtopic: path.length > 1 ? path.at(-1).id : null,
      proposal: (path[0]?.id === OTHER && proposal.value.trim()) || null,
    }),
    missing: () => !path.length && gettext("Choose a topic."),
  };
}
