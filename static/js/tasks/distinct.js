// Sorts answers into groups by key, tap or drag. A key puts the current answer into its group.

import { h, keyCap, KEYS } from "../annotate/dom.js";
import { desk, drawFields } from "../annotate/fields.js";
import { gettext, ngettext } from "../annotate/words.js";
import { isLong } from "../reading/item.js";
import { passage } from "../reading/passage.js";

const SLIP_CHARACTERS = 400;

export function draw(task, item, given) {
  const { answers, questions = [] } = item;
  let groups = answers.map((_, index) => given?.clusters?.[index] ?? null);
  let current = groups.indexOf(null);
  let shown = 0;
  const element = h("div", { class: "sorter" });
  const drawn = answers.map((text) => passage(text.slice(0, SLIP_CHARACTERS), { controls: false }));
  // Answers that are long, have a raw text to show or may be marked are read one at a time beside the groups.
  const fields = [{ name: "answers", title: gettext("The bot’s answer"), look: "focus", judged: true }];
  const reading = (task.marks || answers.some(isLong) || drawn.some((one) => one.isMarkedUp)) && drawFields(fields, item);
  const asked = h("p", { class: "verbatim", dir: "auto" }, questions[0]);

  const count = () => new Set(groups.filter((group) => group !== null)).size;
  const members = (group) => [...answers.keys()].filter((index) => groups[index] === group);

  function put(index, group) {
    if (index < 0) return;
    groups[index] = group;
    // A group that was left empty gives up its number.
    const used = [...new Set(groups)].filter((one) => one !== null).sort((a, b) => a - b);
    groups = groups.map((one) => (one === null ? null : used.indexOf(one)));
    const ahead = groups.indexOf(null, index);
    select(ahead < 0 ? groups.indexOf(null) : ahead);
  }

  function select(index) {
    current = index;
    const focused = element.contains(document.activeElement) && document.activeElement.id;
    update();
    if (focused) (document.getElementById(focused) ?? element.closest("[tabindex]")).focus({ preventScroll: true });
    // The groups stay in reach: a long answer is in view already.
    const target = reading && groups[current] == null ? ".bin.new" : ".slip.current";
    element.querySelector(target)?.scrollIntoView({ block: "nearest" });
  }

  function slip(index) {
    const sorted = groups[index] !== null;
    return h(
      "li",
      {
        draggable: "true",
        ondragstart: (event) => event.dataTransfer.setData("application/x-answer", index),
      },
      h(
        "button",
        {
          type: "button",
          id: `answer-${index}`,
          class: index === current ? "slip current" : "slip",
          title: sorted && questions[index],
          "aria-pressed": String(index === current),
          onclick: () => select(sorted && index === current ? groups.indexOf(null) : index),
        },
        questions.length > 1 && (!sorted || index === current) && h("span", { class: "asked", dir: "auto" }, questions[index]),
        answers[index].trim() ? drawn[index].element : gettext("(empty)"),
      ),
    );
  }

  function bin(group) {
    const isNew = group === count();
    return h(
      "div",
      {
        class: isNew ? "bin new" : `bin colour-${(group % 6) + 1}`,
        ondragover: (event) => event.dataTransfer.types.includes("application/x-answer") && event.preventDefault(),
        ondrop(event) {
          event.preventDefault();
          element.closest("[tabindex]").focus({ preventScroll: true });
          put(Number(event.dataTransfer.getData("application/x-answer")), group);
        },
      },
      h(
        "button",
        { type: "button", id: `group-${group}`, class: "bin-button", onclick: () => put(current, group) },
        keyCap(KEYS[group] ?? (isNew && "0")),
        isNew ? gettext("New group") : gettext("Group {number}", { number: group + 1 }),
        current >= 0 && groups[current] !== group && h("span", { class: "muted" }, gettext("Put here")),
      ),
      !isNew && h("ul", {}, members(group).map(slip)),
    );
  }

  const tally = h("p", { class: "eyebrow", role: "status" });
  const pile = h("div", { class: "pile" });
  const bins = h("div", { class: "bins" });

  function update() {
    const left = members(null);
    tally.textContent = ngettext("{count} distinct answer", "{count} distinct answers", count());
    pile.replaceChildren(
      h("p", { class: "eyebrow" }, left.length ? gettext("{count} to sort", { count: left.length }) : gettext("All sorted")),
      left.length ? h("ul", {}, left.map(slip)) : h("p", { class: "muted small" }, gettext("To move an answer, select it and then its group.")),
    );
    bins.replaceChildren(...Array.from({ length: count() + 1 }, (_, group) => bin(group)));
    if (reading) read(current < 0 ? shown : current);
  }

  function read(index) {
    if (index !== shown) reading.dispatchEvent(new Event("turn"));
    shown = index;
    asked.textContent = questions[index] ?? questions[0] ?? "";
    reading.querySelector(".focus > .eyebrow").textContent = gettext("Answer {number} of {total}", { number: index + 1, total: answers.length });
    reading.querySelectorAll(".members > li").forEach((one, n) => (one.hidden = n !== index));
  }

  function press(key) {
    const group = key === "0" ? count() : KEYS.indexOf(key);
    if (group >= 0 && group <= count()) put(current, group);
    else if (key === "ArrowDown") select((current + 1) % answers.length);
    else if (key === "ArrowUp") select((current > 0 ? current : answers.length) - 1);
    else return false;
    return true;
  }

  update();
  const title = h("div", { class: "field" }, h("p", { class: "eyebrow" }, gettext("Which answers say the same thing?")), asked);
  const sorted = h("div", {}, tally, bins);
  const hint = h(
    "p",
    { class: "key-hint" },
    [h("kbd", {}, "↑"), " ", h("kbd", {}, "↓"), " ", gettext("select an answer"), " · "],
    [h("kbd", {}, "0"), " ", gettext("always starts a new group")],
  );
  if (reading) reading.querySelector(".said").prepend(title);
  element.append(...(reading ? [sorted, pile] : [title, pile, sorted]), hint);
  const whole = reading ? desk(reading, element) : element;
  whole.classList.toggle("one-by-one", Boolean(reading));
  return {
    element: whole,
    long: Boolean(reading),
    press,
    answer: () => ({ clusters: [...groups] }),
    missing: () => groups.includes(null) && gettext("{count} still to sort.", { count: members(null).length }),
  };
}
