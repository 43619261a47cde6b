// Goes through a fixed list of items and posts the answers once: the onboarding test, and previews.

import { openFrame, page } from "./frame.js";
import { byId } from "./dom.js";
import { tab } from "./storage.js";

const { items } = page;
const PLACE = `sayso:rehearsal:${page.owner}`;
const answers = (page.owner && tab.get(PLACE)) || [];
let at = answers.length;

const frame = openFrame({ submit: advance, skip: () => advance(null), flag: () => advance(null), back: () => show(at - 1) });

function advance(answer) {
  answers[at] = answer;
  if (page.owner) tab.set(PLACE, answers);
  show(at + 1);
}

function send(event) {
  event.target.disabled = true;
  byId("answers").value = JSON.stringify(answers);
  byId("answers").form.submit();
}

function show(index) {
  at = index;
  const back = at > 0;
  byId("count").textContent = `${Math.min(answers.length, items.length)} of ${items.length}`;
  byId("share").value = answers.length;
  if (at < items.length) {
    const caption = `${page.graded ? "Test item" : "Item"} ${at + 1} of ${items.length}`;
    frame.show({ ...items[at], id: at }, { answer: answers[at], caption, back, skip: true, flag: true });
  } else if (page.graded) {
    const text = "You can still go back and change an answer.";
    frame.rest({ title: "That was the last item of the test", text, button: "Check my answers", onclick: send, back });
  } else {
    frame.rest({ title: "That was the last item of the preview", button: "See the last page", onclick: send, back });
  }
}

// A page that the Back button restores would have its button still disabled.
addEventListener("pageshow", (event) => event.persisted && show(at));
show(at);
