// What the annotation page says when it has no item to show, and above an item that comes again.

import { gettext } from "./words.js";

const LAST = { text: gettext("Thank you for your work."), button: gettext("Get your completion code") };

/** By the `reason` that the server gives, and those that the page knows itself. */
export const RESTS = {
  loading: { title: gettext("Fetching items…") },
  saving: { title: gettext("Sending your answers…"), text: gettext("This page goes on by itself as soon as they are saved.") },
  finished: { title: gettext("There are no more items for you"), ...LAST },
  nothing: {
    title: gettext("There are no more items for you"),
    text: gettext("No other item needs your answer. You have not answered any, so there is no completion code."),
    button: gettext("Finish"),
  },
  limit: { title: gettext("You have done your share"), ...LAST },
  left: { title: gettext("You have finished"), text: gettext("This page was open from before."), button: gettext("Go on") },
  closed: {
    title: gettext("This study has closed"),
    text: gettext("The researchers need no more answers. Those that you gave are saved."),
    button: gettext("Finish"),
  },
  all_held: {
    title: gettext("No item is free just now"),
    text: gettext("Others hold the last ones, or more are being prepared. Any that come free will appear here by themselves. You can wait, or finish now."),
  },
  paused: { title: gettext("This study is paused"), text: gettext("Items will appear here when it opens again. Your answers so far are saved.") },
};

export const ELSEWHERE = {
  kept: gettext("You had already answered an earlier item on another device or tab, and that answer stands. To replace it, go back with Undo and submit again."),
  passed: gettext("You have answered some items on another device or tab. This page has moved on past them."),
};

export const FIRST = gettext("You passed the test. From here on, the items are real.");
export const AGAIN = gettext("You skipped this earlier, and it still needs an answer. If you skip it again, it will not come back.");

/** For an item that Undo has gone back to. */
export function revisited({ kind, elsewhere }, isLast) {
  if (elsewhere) return gettext("Your answer from another device or tab stands. Submit to replace it with this one.");
  if (kind === "flag") {
    return isLast
      ? gettext("You reported this last. To take the report back, answer it or skip it.")
      : gettext("You reported this earlier. To take the report back, answer it or skip it.");
  }
  if (kind === "skip") {
    return isLast ? gettext("You skipped this last. Submit to change that.") : gettext("You skipped this earlier. Submit to change that.");
  }
  return isLast ? gettext("You answered this last. Submit to change that.") : gettext("You answered this earlier. Submit to change that.");
}
