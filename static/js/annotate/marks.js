// Lets an annotator mark the words that are wrong, and leave a comment.

import { toPoints, toUnits } from "../reading/passage.js";
import { tool } from "../reading/reader.js";
import { h } from "./dom.js";
import { gettext } from "./words.js";

const MOST_MARKS = 100;

/** `given` is what `notes()` gave before: {marks, comment}. `say(text)` shows a hint. */
export function openMarks(reader, given, say) {
  let marks = given?.marks ?? [];
  let held = null;

  const box = h("textarea", { class: "comment", rows: 2, maxlength: 10000, dir: "auto", "aria-label": gettext("Your comment"), placeholder: gettext("What is wrong, or worth knowing?") });
  box.value = given?.comment ?? "";
  box.hidden = !box.value;
  const markButton = tool(gettext("Mark wrong"), "*", ({ detail }) => toggle(detail ? held : null));
  const commentButton = tool(gettext("Comment"), "+", comment);
  // A tap on the button may end the selection before the click comes.
  markButton.addEventListener("pointerdown", () => (held = reader.selection()));
  markButton.addEventListener("mousedown", (event) => event.preventDefault());

  const isIn = (mark, { field, index }) => mark.field === field && mark.index === index;
  const inPoints = ({ passage: { raw }, field, index, start, end }) => ({ field, index, start: toPoints(raw, start), end: toPoints(raw, end) });

  function under(place) {
    const { start, end } = inPoints(place);
    return marks.filter((mark) => isIn(mark, place) && mark.start < end && start < mark.end);
  }

  function toggle(selected) {
    const place = selected ?? reader.selection() ?? reader.chosen();
    if (!place) return say(gettext("First choose a sentence of the answer, or select some of its words."));
    const old = under(place);
    if (!old.length && marks.length >= MOST_MARKS) return say(gettext("An item takes at most {count} marks.", { count: MOST_MARKS }));
    marks = old.length ? marks.filter((mark) => !old.includes(mark)) : [...marks, inPoints(place)];
    getSelection().removeAllRanges();
    reader.choose(place);
    paint();
    label();
  }

  function paint() {
    for (const one of reader.judged) {
      const own = marks.filter((mark) => isIn(mark, one)).map((mark) => ({ ...mark, kind: "wrong", note: gettext("Marked as wrong") }));
      one.passage.paint("marks", toUnits(one.passage.raw, own));
    }
  }

  function label() {
    const place = reader.selection() ?? reader.chosen();
    markButton.firstChild.textContent = place && under(place).length ? gettext("Unmark") : gettext("Mark wrong");
  }

  function comment() {
    box.hidden = false;
    box.focus();
  }

  reader.element.addEventListener("choice", label);
  reader.tools.append(markButton, commentButton);
  reader.tools.before(box);
  paint();
  return {
    notes: () => ({ marks, comment: box.value }),
    label,

    press({ key }) {
      const act = { "*": toggle, "+": comment }[key];
      act?.();
      return Boolean(act);
    },
  };
}
