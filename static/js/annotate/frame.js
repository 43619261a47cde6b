// The frame around a task's widget: the keys, the buttons and the dialogs.
//
// A widget module exports `draw(task, item, answer)`, which returns
//   element            what to show
//   press(key, again)  acts on a key, and says whether it was one of the widget's. With `again`
//                      it may be the second half of a double press, and takes no choice back
//   answer()           the answer so far, in the form that `draw` takes back
//   missing()          what still has to be answered, or nothing

import { byId, h } from "./dom.js";
import { dropDoublePresses } from "./presses.js";
import { device } from "./storage.js";

const UNREAD_MS = 400;
const TYPING = "textarea, input:not([type=radio], [type=checkbox])";
const SHORTCUTS = { Backspace: "back", "-": "skip", "!": "flag", "?": "help" };

export const page = JSON.parse(byId("page-data").textContent);
const { draw } = await import(page.widget);

/** The keys that a press may stand for. The second serves AZERTY and non-Latin layouts. */
function keysOf({ key, code }) {
  const typed = key.length === 1 ? key.toLowerCase() : key;
  const place = /^(?:Digit|Key)(.)$/.exec(code)?.[1].toLowerCase();
  return place && !/^[a-z0-9]$/.test(typed) && !(key in SHORTCUTS) ? [typed, place] : [typed];
}

const isForBrowser = (event) => event.isComposing || event.ctrlKey || event.metaKey || event.altKey;

/** Whether a key presses a control, as opposed to typing, choosing or scrolling. */
function isCommand(event) {
  const { key, target } = event;
  if (isForBrowser(event)) return false;
  // In an open list of matches Enter chooses, and the next one is meant to submit.
  if (target.matches(TYPING)) return key === "Enter" && !event.shiftKey && target.getAttribute("aria-expanded") !== "true";
  return key === "Enter" || key === "/" || key in SHORTCUTS || (key === " " && target.matches("button, summary, input"));
}

/** `on` has `submit(answer, seconds)`, `back()` and, where they apply, `skip()` and `flag(reason)`. */
export function openFrame(on) {
  const [sheet, hint, shortcuts] = ["sheet", "hint", "shortcuts"].map(byId);
  const isRepeat = dropDoublePresses(isCommand);
  let widget = null;
  let shownAt = 0;
  let hiddenAt = 0;
  let untouched = "";

  function submit() {
    const spent = performance.now() - shownAt;
    // An item that has only just appeared, perhaps by itself, has not been read.
    if (spent < UNREAD_MS && (!widget || JSON.stringify(widget.answer()) === untouched)) return;
    if (!widget) return sheet.querySelector(".primary")?.click();
    const missing = widget.missing();
    if (missing) hint.textContent = missing;
    else on.submit(widget.answer(), Math.round(spent) / 1000);
  }

  const actions = {
    submit,
    back: () => on.back(),
    skip: () => on.skip(),
    flag: () => (byId("flag-form").reset(), byId("flag-dialog").showModal()),
    help: () => byId("help-dialog").showModal(),
  };
  for (const [name, action] of Object.entries(actions)) byId(name)?.addEventListener("click", action);
  byId("flag-form")?.addEventListener("submit", (event) => {
    if (event.submitter?.value !== "cancel") on.flag(event.target.reason.value);
  });
  for (const dialog of document.querySelectorAll("dialog")) {
    dialog.addEventListener("close", () => sheet.focus({ preventScroll: true }));
  }

  // After a click, Enter should send the answer and not press that button again.
  document.addEventListener("click", (event) => {
    hint.textContent = event.target.closest("#submit") ? hint.textContent : "";
    if (event.detail && event.target.closest("button, summary") && !document.querySelector("dialog[open]")) {
      if (!document.activeElement.matches(TYPING)) sheet.focus({ preventScroll: true });
    }
  });

  shortcuts.checked = device.get("sayso:shortcuts") ?? true;
  shortcuts.addEventListener("change", () => device.set("sayso:shortcuts", shortcuts.checked));

  /** Acts on a key press, and says whether it did. */
  function handle(event) {
    const { key, target } = event;
    const typing = target.matches(TYPING);
    if (key === "Enter") {
      if (target.closest("a, button, summary") || (typing && event.shiftKey)) return false;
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
    if (!shortcuts.checked || (event.repeat && !key.startsWith("Arrow"))) return false;
    hint.textContent = "";
    if (key in SHORTCUTS) {
      byId(SHORTCUTS[key])?.click();
      return true;
    }
    const box = key === "/" && [...sheet.querySelectorAll(TYPING)].find((one) => one.offsetParent);
    if (box) box.focus();
    return Boolean(box) || keysOf(event).some((one) => widget?.press(one, isRepeat()));
  }

  document.addEventListener("keydown", (event) => {
    const busy = event.defaultPrevented || isForBrowser(event) || document.querySelector("dialog[open]");
    if (!busy && handle(event)) event.preventDefault();
  });

  // Time spent in another tab is not time spent on the item.
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) hiddenAt = performance.now();
    else shownAt += performance.now() - Math.max(hiddenAt, shownAt);
  });

  function fill(content, caption, allowed) {
    for (const name of ["submit", "back", "skip", "flag"]) byId(name)?.toggleAttribute("disabled", !allowed[name]);
    byId("caption").textContent = caption;
    hint.textContent = "";
    sheet.replaceChildren(content);
    if (!document.querySelector("dialog[open]")) sheet.focus({ preventScroll: true });
    scrollTo(0, 0);
    shownAt = performance.now();
  }

  return {
    draft: () => widget?.answer(),

    show(item, { answer, caption = "", back, skip, flag }) {
      // A report that is being written is about the item that is going away.
      byId("flag-dialog")?.close();
      widget = draw(page.task, item, answer);
      untouched = JSON.stringify(widget.answer());
      sheet.dataset.item = item.id;
      fill(widget.element, caption, { submit: true, back, skip, flag });
    },

    /** Shows a message in place of an item. Enter presses its button. */
    rest({ title, text, button, onclick, back }) {
      widget = null;
      delete sheet.dataset.item;
      const action = button && h("button", { type: "button", class: "button primary large", onclick }, button);
      fill(h("div", { class: "rest" }, h("h2", {}, title), text && h("p", { class: "muted" }, text), action), "", { back });
    },
  };
}
