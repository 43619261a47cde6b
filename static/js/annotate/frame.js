// The frame around a task's widget: the keys, the buttons and the dialogs.
//
// A widget module exports `draw(task, item, answer)`, which returns
//   element            what to show
//   press(key, again)  acts on a key, and says whether it was one of the widget's. With `again`
//                      it may be the second half of a double press, and takes no choice back
//   answer()           the answer so far, in the form that `draw` takes back
//   missing()          what still has to be answered, or nothing
//   long               optional: whether it needs the whole window
//   claims(key)        optional: whether it needs a key that is otherwise the frame's
//
// If the element holds what `drawFields` made, the frame adds the keys for reading, and marks.

import { byId, h } from "./dom.js";
import { readerIn } from "./fields.js";
import { openMarks } from "./marks.js";
import { dropDoublePresses } from "./presses.js";
import { device } from "./storage.js";

const UNREAD_MS = 400;
const AHEAD_MS = 100;
const TYPING = "textarea, input:not([type=radio], [type=checkbox])";
const SHORTCUTS = { Backspace: "back", "-": "skip", ">": "skip", "!": "flag", "?": "help" };

/** Marks and a comment travel inside an answer, so that drafts and Undo keep them with it. */
const NOTES = "@notes";

/** An answer of this frame's, as the API takes it. */
export function voteOf({ [NOTES]: notes, ...answer }) {
  return notes ? { answer, ...notes, offered: true } : { answer };
}

export const page = JSON.parse(byId("page-data").textContent);
const { draw } = await import(page.widget);

/** The keys that a press may stand for. The second serves AZERTY and non-Latin layouts. */
function keysOf({ key, code }) {
  const typed = key.length === 1 ? key.toLowerCase() : key;
  const place = /^(?:Digit|Key)(.)$/.exec(code)?.[1].toLowerCase();
  return place && !/^[a-z0-9]$/.test(typed) && !(key in SHORTCUTS) ? [typed, place] : [typed];
}

const isForBrowser = (event) => event.isComposing || ((event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState?.("AltGraph"));

/** In a box for several lines, Enter alone starts the next. */
const isSending = (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && !event.target.closest("a");

/** Whether a key presses a control, as opposed to typing, choosing or scrolling. */
function isCommand(event) {
  const { key, target } = event;
  if (isSending(event)) return true;
  if (isForBrowser(event) || target.matches("textarea")) return false;
  // In an open list of matches Enter chooses, and the next one is meant to submit.
  if (target.matches(TYPING)) return key === "Enter" && !event.shiftKey && target.getAttribute("aria-expanded") !== "true";
  return key === "Enter" || key === "/" || key in SHORTCUTS || (key === " " && target.matches("button, summary, input"));
}

/** `on` has `submit(answer, seconds)`, `back()` and, where they apply, `skip()` and `flag(reason)`. */
export function openFrame(on) {
  const [sheet, hint, shortcuts] = ["sheet", "hint", "shortcuts"].map(byId);
  const isRepeat = dropDoublePresses((event) => isCommand(event) && !widget?.claims?.(event.key));
  let widget = null;
  let reader = null;
  let marks = null;
  let shownAt = 0;
  let hiddenAt = 0;
  let untouched = "";
  let ahead = {};

  const answer = () => widget && { ...widget.answer(), ...(marks && { [NOTES]: marks.notes() }) };

  function submit() {
    const spent = performance.now() - shownAt;
    // An item that has only just appeared, perhaps by itself, has not been read.
    if (spent < UNREAD_MS && (!widget || JSON.stringify(answer()) === untouched)) return;
    if (!widget) return sheet.querySelector(".primary")?.click();
    const missing = widget.missing();
    if (missing) hint.textContent = missing;
    else on.submit(answer(), Math.round(spent) / 1000);
  }

  /** Where the examples have no room beside the item, they follow the guidelines. */
  function help() {
    const beside = document.querySelector(".examples");
    if (beside) (beside.offsetParent ? beside : byId("help-examples")).append(byId("examples"));
    byId("help-dialog").showModal();
  }

  const actions = {
    submit,
    back: () => on.back(),
    skip: () => on.skip(),
    flag: () => (byId("flag-form").reset(), byId("flag-dialog").showModal()),
    help,
  };
  for (const [name, action] of Object.entries(actions)) byId(name)?.addEventListener("click", action);
  byId("flag-form")?.addEventListener("submit", (event) => {
    if (event.submitter?.value !== "cancel") on.flag(event.target.reason.value);
  });
  for (const dialog of document.querySelectorAll("dialog")) {
    dialog.addEventListener("close", () => {
      document.querySelector(".examples")?.append(byId("examples"));
      sheet.focus({ preventScroll: true });
    });
  }

  // After a click, Enter should send the answer and not press that button again.
  document.addEventListener("click", (event) => {
    if (!event.target.closest("#submit, .tool")) hint.textContent = "";
    if (event.detail && event.target.closest("button, summary, #sheet a") && !document.querySelector("dialog[open]")) {
      if (!document.activeElement.matches(TYPING)) sheet.focus({ preventScroll: true });
    }
  });

  // A tap on an option leads to the next question, as its key does.
  sheet.addEventListener("change", ({ target }) => {
    if (target.type === "radio") sheet.querySelector(".question.current")?.scrollIntoView({ block: "nearest" });
  });
  addEventListener("resize", () => sheet.classList.remove("crowded"));
  document.addEventListener("selectionchange", () => marks?.label());

  shortcuts.checked = device.get("sayso:shortcuts") ?? true;
  shortcuts.addEventListener("change", () => device.set("sayso:shortcuts", shortcuts.checked));

  /** Acts on a key press, and says whether it did. */
  function handle(event) {
    const { key, target } = event;
    const typing = target.matches(TYPING);
    if (key === "Enter") {
      const isOwn = target.closest("a, button, summary, textarea") || (typing && event.shiftKey);
      if (isOwn && !isSending(event)) return false;
      if (!event.repeat) submit();
      return true;
    }
    if (typing) {
      const leaves = key === "Escape" || (key === "ArrowUp" && target.selectionEnd === 0);
      if (!leaves) return false;
      sheet.focus({ preventScroll: true });
      if (key === "ArrowUp") widget.press(key);
      return true;
    }
    // Arrows move among radio buttons, and along a wide table.
    const hasArrows = key.startsWith("Arrow") && target.matches("input, .wide, .formula");
    const scroll = () => !(key === " " && target.matches("button, summary, input")) && !hasArrows && reader?.scroll(event);
    if (key.startsWith("Arrow") && !hasArrows && reader?.press(event)) return true;
    if (!shortcuts.checked || (event.repeat && !key.startsWith("Arrow"))) return scroll();
    hint.textContent = "";
    if (widget?.claims?.(key)) return widget.press(key, isRepeat());
    if (key in SHORTCUTS) {
      byId(SHORTCUTS[key])?.click();
      return true;
    }
    if (marks?.press(event) || (!hasArrows && reader?.press(event))) return true;
    const box = key === "/" && [...sheet.querySelectorAll(TYPING)].find((one) => one.offsetParent && !one.closest(".reader"));
    if (box) box.focus();
    return Boolean(box) || keysOf(event).some((one) => widget?.press(one, isRepeat())) || scroll();
  }

  document.addEventListener("keydown", (event) => {
    const busy = event.defaultPrevented || (isForBrowser(event) && !isSending(event)) || document.querySelector("dialog[open]");
    if (!busy && handle(event)) event.preventDefault();
  });

  // Time spent in another tab is not time spent on the item.
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) hiddenAt = performance.now();
    else shownAt += performance.now() - Math.max(hiddenAt, shownAt);
  });

  /** What does not fit takes the whole window. It stays so for later items, or the options would move about. */
  function fit() {
    const isCut = () => reader && [sheet, sheet.querySelector(".asking")].some((box) => box?.scrollHeight > box?.clientHeight + 1);
    if (widget?.long || reader?.long || isCut()) sheet.closest(".frame").classList.add("long");
    // Options give up their help before any of them goes out of view.
    if (isCut()) sheet.classList.add("crowded");
    reader?.settle();
  }

  function showSkipKey(key) {
    byId("skip")?.setAttribute("aria-keyshortcuts", key);
    for (const cap of document.querySelectorAll("[data-skip-key]")) cap.textContent = key;
  }

  function fill(content, caption, allowed) {
    for (const name of ["submit", "back", "skip", "flag"]) byId(name)?.toggleAttribute("disabled", !allowed[name]);
    byId("caption").textContent = caption;
    hint.textContent = "";
    sheet.replaceChildren(content);
    if (!document.querySelector("dialog[open]")) sheet.focus({ preventScroll: true });
    scrollTo(0, 0);
    sheet.scrollTop = 0;
    fit();
    shownAt = performance.now();
  }

  return {
    draft: answer,

    /** Draws the next item while this one is read, so that neither it nor its formulas keep anyone waiting. */
    prepare(item) {
      if (item === ahead.item) return;
      clearTimeout(ahead.timer);
      ahead = { item, timer: item && setTimeout(() => (ahead.widget = draw(page.task, item)), AHEAD_MS) };
    },

    show(item, { answer: given, caption = "", back, skip, flag }) {
      // A report that is being written is about the item that is going away.
      byId("flag-dialog")?.close();
      widget = (item === ahead.item && !given && ahead.widget) || draw(page.task, item, given && voteOf(given).answer);
      this.prepare();
      reader = readerIn(widget.element);
      marks = page.task.marks && reader ? openMarks(reader, given?.[NOTES], (text) => (hint.textContent = text)) : null;
      untouched = JSON.stringify(answer());
      showSkipKey(widget.claims?.("-") ? ">" : "-");
      sheet.dataset.item = item.id;
      fill(widget.element, caption, { submit: true, back, skip, flag });
    },

    /** Shows a message in place of an item. Enter presses its button. */
    rest({ title, text, button, onclick, back }) {
      widget = reader = marks = null;
      delete sheet.dataset.item;
      const action = button && h("button", { type: "button", class: "button primary large", onclick }, button);
      fill(h("div", { class: "rest" }, h("h2", {}, title), text && h("p", { class: "muted" }, text), action), "", { back });
    },
  };
}
