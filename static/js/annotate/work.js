// The annotation page: keeps items ahead of the annotator, and hands answers to the outbox.

import { backoff, caller } from "./api.js";
import { openDesk, page } from "./desk.js";
import { byId } from "./dom.js";
import { openOutbox } from "./outbox.js";
import { showNotice, showProgress, showSaving } from "./status.js";
import { tab } from "./storage.js";

const LOW_WATER = 3;
const UNDO_DEPTH = 30;
const RENEW_MS = 60_000;
const PAUSED_SECONDS = 15;
const PLACE = `sayso:place:${page.owner}`;

const LAST = { text: "Thank you for your work.", button: "Get your completion code" };
const RESTS = {
  loading: { title: "Fetching items…" },
  saving: { title: "Sending your answers…", text: "This page goes on by itself as soon as they are saved." },
  finished: { title: "There are no more items for you", ...LAST },
  limit: { title: "You have done your share", ...LAST },
  all_held: {
    title: "No item is free just now",
    text: "Others hold the last ones, or more are being prepared. Any that come free will appear here by themselves. You can wait, or finish now.",
  },
  paused: { title: "This study is paused", text: "Items will appear here when it opens again. You can wait, or finish now." },
};

const place = tab.get(PLACE) ?? {};
const done = place.done ?? []; // What undo goes back through: {item, kind, answer, revision}.
let todo = [];
let revisiting = null;
let draft = place.draft; // The half-made answer to the first item of `todo`: {id, answer}.
let reason = "loading";
let showing = null;
let leaving = false;
let refused = false;
const fetching = { busy: false, again: false, trouble: null, failures: 0, timer: 0, renewedAt: 0, answered: new Set() };

const call = caller(page);
const desk = openDesk({
  submit: (answer, seconds) => settle("vote", { answer, seconds }),
  skip: () => (revisiting?.kind === "vote" ? revisit(null) : settle("skip", {})),
  flag: (text) => settle("flag", { reason: text }),
  back: () => revisit(done.at(revisiting ? done.indexOf(revisiting) - 1 : -1)),
});
const outbox = openOutbox(page.owner, call, {
  change() {
    if (leaving && !outbox.letters().length) return byId("finish-form").submit();
    leaving &&= !outbox.trouble;
    render();
    if (!outbox.trouble) refill();
  },
  saved({ progress }) {
    refused = false;
    if (progress) showProgress(progress);
    // A request under way may have come before this vote, and found too many items held to lease more.
    refill(fetching.busy && todo.length <= LOW_WATER);
  },
  refused(detail) {
    refused = true;
    leaving = false;
    showNotice("refused", `One answer was not saved. ${detail} If this repeats, reload the page.`);
  },
  sentElsewhere: () => refill(true), // For the count, which only the server knows.
  answeredElsewhere(id) {
    fetching.answered.add(id);
    todo = todo.filter((item) => item.id !== id);
  },
});

function settle(kind, body) {
  const entry = revisiting ?? { item: todo.shift(), revision: 0 };
  if (!revisiting && done.push(entry) > UNDO_DEPTH) done.shift();
  Object.assign(entry, { kind, answer: body.answer, revision: Math.max(Date.now(), entry.revision + 1) });
  fetching.answered.add(entry.item.id);
  revisiting = null;
  if (!todo.length) reason = "loading";
  outbox.put({ id: entry.item.id, kind, body: { ...body, revision: entry.revision } });
  render();
}

function keepDraft() {
  if (!revisiting && todo.length) draft = { id: todo[0].id, answer: desk.draft() };
}

function revisit(entry) {
  keepDraft();
  revisiting = entry;
  render();
}

/** Asks for more when items run low, and now and then to renew the leases on those in hand. */
async function refill(now = false) {
  const stale = Date.now() - fetching.renewedAt > RENEW_MS;
  const waiting = fetching.trouble || (!todo.length && reason !== "loading");
  fetching.again ||= now && fetching.busy;
  if (fetching.busy || leaving || !(now || (!waiting && (stale || todo.length <= LOW_WATER)))) return;
  fetching.busy = true;
  clearTimeout(fetching.timer);
  const unsent = outbox.letters().map((letter) => letter.id);
  // After a long gap the leases in hand may have gone to others, so the server's list replaces them.
  const kept = stale ? todo.slice(0, 1) : todo;
  fetching.answered = new Set(unsent);
  const { data, trouble } = await call("POST", "next", { have: [...unsent, ...kept.map((item) => item.id)] });
  Object.assign(fetching, { busy: false, trouble, failures: trouble ? fetching.failures + 1 : 0 });

  let wait = trouble && backoff(fetching.failures);
  if (data) {
    fetching.renewedAt = Date.now();
    const held = new Set(data.items.map((item) => item.id));
    if (stale) todo = todo.filter((item, index) => index === 0 || held.has(item.id));
    const known = new Set([...fetching.answered, ...todo.map((item) => item.id)]);
    todo.push(...data.items.filter((item) => !known.has(item.id)));
    reason = data.reason ?? "loading";
    showProgress(data.progress);
    if (!todo.length && reason === "loading") wait = outbox.letters().length ? 1000 : 50;
    else if (reason === "all_held" || reason === "paused") wait = (data.retry_after ?? PAUSED_SECONDS) * 1000;
  }
  if (fetching.again) [fetching.again, wait] = [false, 1];
  if (wait) fetching.timer = setTimeout(refill, wait, true);
  render();
}

function render() {
  const unsent = outbox.letters().length;
  showSaving({ unsent, refused, trouble: (unsent && outbox.trouble) || fetching.trouble, fragile: outbox.fragile() });

  const next = revisiting ?? todo[0] ?? RESTS[unsent ? "saving" : reason];
  if (next === showing) return;
  showing = next;
  const back = revisiting ? done.indexOf(revisiting) > 0 : done.length > 0;
  byId("skip-label").textContent = revisiting?.kind === "vote" ? "Keep" : "Skip";
  if (revisiting) {
    const did = { vote: "answered", skip: "skipped", flag: "reported" }[revisiting.kind];
    const caption = `You ${did} this ${done.length - done.indexOf(revisiting) > 1 ? "earlier" : "last"}. Submit to change that.`;
    desk.show(revisiting.item, { answer: revisiting.answer, caption, back, skip: true, flag: revisiting.kind !== "vote" });
  } else if (todo.length) {
    const caption = page.passed && !done.length ? "You passed the test. From here on, the items are real." : "";
    desk.show(next, { answer: draft?.id === next.id ? draft.answer : null, caption, back, skip: true, flag: true });
  } else {
    desk.rest({ ...next, back, button: next.button, onclick: finish });
  }
}

function finish(event) {
  event.preventDefault();
  leaving = true;
  outbox.flush();
}

byId("finish-form").addEventListener("submit", finish);
addEventListener("online", () => fetching.trouble && refill(true));
addEventListener("focus", () => refill(Boolean(fetching.trouble)));
addEventListener("pagehide", () => {
  keepDraft();
  tab.set(PLACE, { done, draft });
});
addEventListener("beforeunload", (event) => {
  if (outbox.fragile() || (outbox.trouble && outbox.letters().length)) event.preventDefault();
});

render();
outbox.flush();
refill();
