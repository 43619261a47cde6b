// The widget of any task that shows fields and asks a list of questions.
//
// Options with a key of their own answer to it at any time. The others share the digits, which go
// to the current question.

import { choice, h, KEYS } from "../annotate/dom.js";
import { desk, drawFields } from "../annotate/fields.js";
import { gettext } from "../annotate/words.js";

const YES_NO = [
  { value: true, title: gettext("Yes"), aliases: ["y", gettext("Yes")[0].toLowerCase()] },
  { value: false, title: gettext("No"), aliases: ["n"] },
];
const MINUS = ["-", "−"];
const ONE_NUMBER_MS = 1500;

/** Every point of a scale can be typed as its number. These give each a single key as well. */
function scaleKeys(points) {
  if (points.some((point) => point < 0 || point > 10)) return KEYS.slice(9);
  return points.map((point) => (point < 10 ? String(point) : "t"));
}

function optionsOf(question) {
  const options = question.kind === "yes_no" ? YES_NO : question.options;
  const shared = question.kind === "scale" ? scaleKeys(options.map((option) => option.value)) : KEYS;
  return options.map((option, index) => ({ ...option, own: Boolean(option.key), key: option.key || shared[index] }));
}

export function draw(task, item, given) {
  const values = { ...given };
  const rows = task.questions.map(drawQuestion);
  const takesTurns = rows.length > 1 && rows.some((row) => !row.options.some((option) => option.own));
  let current = rows[0];
  let pressed = null;
  let number = null; // A number that more digits may lengthen: {row, text, at}.
  const signed = rows.filter((row) => row.question.kind === "scale" && row.options[0].value < 0);

  const applies = ({ question: { unless } }) => !unless || values[unless[0]] !== unless[1];
  const isEmpty = ({ question }) => [values[question.name] ?? []].flat().every((value) => value === "");
  const after = (row, step) => rows.filter(applies)[rows.filter(applies).indexOf(row) + step];

  function drawQuestion(question) {
    const row = { question, options: optionsOf(question) };
    const id = `question-${question.name}`;
    const optional = !question.required && h("span", { class: "muted" }, " ", question.kind === "choices" ? gettext("Any, or none") : gettext("Optional"));
    let body;
    if (question.kind === "text" || question.kind === "count") {
      const oninput = () => (values[question.name] = body.value);
      const shape = question.kind === "text" ? ["textarea", { rows: 2, maxlength: 10000 }] : ["input", { type: "number", min: 0 }];
      body = row.box = h(shape[0], { ...shape[1], oninput, dir: "auto", "aria-labelledby": id });
      body.value = values[question.name] ?? "";
    } else {
      const type = question.kind === "choices" ? "checkbox" : "radio";
      for (const option of row.options) {
        Object.assign(option, choice({ ...option, type, name: question.name, onclick: () => ((number = null), pick(row, option)) }));
      }
      body = h("div", { class: question.kind === "scale" ? "choices scale" : "choices" }, row.options.map((option) => option.label));
    }
    row.element = h(
      "fieldset",
      { class: "question", name: question.name, onfocusin: () => update(row) },
      h("legend", { id }, question.title, optional),
      question.help && h("p", { class: "helptext" }, question.help),
      body,
    );
    return row;
  }

  function pick(row, { value }) {
    const { name, kind, required } = row.question;
    if (kind === "choices") {
      const chosen = values[name] ?? [];
      values[name] = chosen.includes(value) ? chosen.filter((one) => one !== value) : [...chosen, value];
      return update(row);
    }
    values[name] = !required && values[name] === value ? null : value;
    const next = after(row, 1);
    update(next && !next.box ? next : row);
  }

  function update(row = current) {
    current = row;
    for (const one of rows) {
      const chosen = applies(one) ? [values[one.question.name]].flat() : [];
      one.element.disabled = !applies(one);
      one.element.classList.toggle("current", takesTurns && one === current);
      one.element.classList.toggle("waiting", takesTurns && one !== current);
      for (const option of one.options) option.input.checked = chosen.includes(option.value);
    }
  }

  function go(row) {
    if (!row) return;
    update(row);
    row.box?.focus();
    row.element.scrollIntoView({ block: "nearest" });
  }

  const begins = (row, text) => row.options.filter(({ value }) => String(value).startsWith(text));
  const optionFor = (row, key) => row.options.find((one) => one.key === key || one.aliases?.includes(key));

  /** Whether a digit lengthens the number before it. After a pause, the next question has first call. */
  function lengthens({ row, text, at }, key) {
    if (!begins(row, text + key).length) return false;
    const wanted = current.question.kind === "scale" ? begins(current, key).length : optionFor(current, key);
    return current === row || !wanted || performance.now() - at < ONE_NUMBER_MS;
  }

  /** A 1 is taken as it stands, and becomes a 10 if a 0 follows. */
  function type(row, text, again) {
    const fitting = begins(row, text);
    const option = fitting.find(({ value }) => String(value) === text);
    if (fitting.some((one) => one !== option)) number = { row, text, at: performance.now() };
    if (option) choose(row, option, again);
    else go(row);
    return true;
  }

  function choose(row, option, again) {
    if (!again || option !== pressed) pick(row, option);
    pressed = option;
    if (takesTurns) go(current);
    return true;
  }

  const claims = (key) => MINUS.includes(key) && signed.length > 0;

  function press(key, again) {
    const isDigit = /^\d$/.test(key);
    // Other keys end a number, but not the sign that AZERTY has on a digit's key.
    const before = number;
    if (/^([a-z0-9]|Arrow.*)$/.test(key)) number = null;
    if (claims(key)) return type(signed.findLast((row) => rows.indexOf(row) <= rows.indexOf(current)) ?? signed[0], "-");
    if (isDigit && before) {
      if (lengthens(before, key)) return type(before.row, before.text + key);
      // The rest of a number that is off the scale, such as -7, chooses nothing.
      if (before.row === current && String(values[current.question.name]) !== before.text) return true;
    }
    if (isDigit && current.question.kind === "scale" && begins(current, key).length) return type(current, key, again);
    if (takesTurns && (key === "ArrowDown" || key === "ArrowUp")) {
      go(after(current, key === "ArrowDown" ? 1 : -1));
      return true;
    }
    for (const row of rows.filter(applies)) {
      const option = optionFor(row, key);
      // A doubled letter must not answer the next question too. Digits are for quick work, and may.
      if (option && (option.own || row === current)) return (again && !isDigit) || choose(row, option, again);
    }
    return false;
  }

  function answer() {
    const none = (row) => (row.question.kind === "choices" && applies(row) ? [] : null);
    const valueOf = (row) => (applies(row) && !isEmpty(row) ? values[row.question.name] : none(row));
    return Object.fromEntries(rows.map((row) => [row.question.name, valueOf(row)]));
  }

  function missing() {
    const row = rows.find((one) => one.question.required && applies(one) && isEmpty(one));
    go(row);
    return row && gettext("Still to answer: {question}", { question: row.question.title });
  }

  update();
  const hint = takesTurns && h("p", { class: "key-hint" }, h("kbd", {}, "↑"), " ", h("kbd", {}, "↓"), " ", gettext("move between questions"));
  const element = desk(drawFields(task.fields, item), rows.map((row) => row.element), hint);
  return { element, press, claims, answer, missing };
}
