// Goes through a fixed list of items and posts the answers once: the onboarding test, and previews.

import { openFrame, page } from "./frame.js";
import { byId } from "./dom.js";
import { showNotice } from "./status.js";
import { tab } from "./storage.js";
import { gettext } from "./words.js";

const TIMEOUT_MS = 15_000;
const { items } = page;
const PLACE = `sayso:rehearsed:${page.owner}`;
const { answers = [], drafts = [], at: left = 0 } = (page.owner && tab.get(PLACE)) || {};
let at = left;

const frame = openFrame({ submit: advance, skip: () => advance(null), flag: () => advance(null), back: () => go(at - 1) });

function advance(answer) {
  answers[at] = answer;
  go(at + 1);
}

function go(index) {
  keepPlace(index);
  show(index);
}

function keepPlace(index) {
  if (at < items.length) drafts[at] = frame.draft();
  if (page.owner) tab.set(PLACE, { answers, drafts, at: index });
}

/** A form that cannot be sent would leave this page for the browser's own error page. */
async function send({ target }) {
  target.disabled = true;
  const asked = fetch("/healthz", { cache: "no-store", signal: AbortSignal.timeout(TIMEOUT_MS) });
  const reached = await asked.then(({ ok }) => ok).catch(() => false);
  const why = gettext("There is no connection to the study. Your answers are kept on this page: try again in a moment.");
  showNotice("trouble", !reached && why);
  target.disabled = reached;
  if (!reached || !target.isConnected) return;
  byId("answers").value = JSON.stringify(answers);
  byId("answers").form.submit();
}

function show(index) {
  at = index;
  const back = at > 0;
  byId("count").textContent = gettext("{count} of {total}", { count: Math.min(answers.length, items.length), total: items.length });
  byId("share").value = answers.length;
  if (at < items.length) {
    const place = { number: at + 1, total: items.length };
    const caption = page.graded ? gettext("Test item {number} of {total}", place) : gettext("Item {number} of {total}", place);
    frame.show({ ...items[at], id: at }, { answer: drafts[at], caption, back, skip: true, flag: true });
  } else if (page.graded) {
    const text = gettext("You can still go back and change an answer.");
    frame.rest({ title: gettext("That was the last item of the test"), text, button: gettext("Check my answers"), onclick: send, back });
  } else {
    frame.rest({ title: gettext("That was the last item of the preview"), button: gettext("See the last page"), onclick: send, back });
  }
}

// A page that the Back button restores would have its button still disabled.
addEventListener("pageshow", (event) => event.persisted && show(at));
addEventListener("pagehide", () => keepPlace(at));
show(at);
