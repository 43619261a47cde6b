// The annotation page: keeps items ahead of the annotator, and hands answers to the outbox.

import { backoff, caller } from "./api.js";
import { openFrame, page } from "./frame.js";
import { byId } from "./dom.js";
import { openOutbox } from "./outbox.js";
import { showNotice, showProgress, showSaving, votesShown } from "./status.js";
import { tab } from "./storage.js";

const LOW_WATER = 3;
const UNDO_DEPTH = 30;
const RENEW_MS = 60_000;
const PAUSED_SECONDS = 15;
const READ_MS = 10_000;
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
  paused: { title: "This study is paused", text: "Items will appear here when it opens again. Your answers so far are saved." },
};
const ELSEWHERE = {
  kept: "You had already answered an earlier item on another device or tab, and that answer stands. To replace it, go back with Undo and submit again.",
  passed: "You have answered some items on another device or tab. This page has moved on past them.",
};

const place = tab.get(PLACE) ?? {};
const done = place.done ?? []; // What undo goes back through: {item, kind, answer, revision, replaces, elsewhere}.
let todo = [];
let revisiting = null;
let draft = place.draft; // The half-made answer to the first item of `todo`: {id, answer}.
let reason = "loading";
let showing = null;
let leaving = false;
let refused = false;
let toldAt = 0;
const fetching = { busy: false, calls: [], trouble: null, failures: 0, timer: 0, renewedAt: 0, behind: false, answered: new Set() };

const call = caller(page);
const frame = openFrame({
  submit: (answer, seconds) => settle("vote", { answer, seconds }),
  skip: () => (revisiting?.kind === "vote" ? revisit(null) : settle("skip", {})),
  flag: (text) => settle("flag", { reason: text }),
  back: () => revisit(done.at(revisiting ? done.indexOf(revisiting) - 1 : -1)),
});
const outbox = openOutbox(page.owner, call, {
  change() {
    if (leaving && !outbox.pending().length) return byId("finish-form").submit();
    leaving &&= !outbox.trouble;
    render();
  },
  saved({ progress, revision }, { id, kind, body }) {
    refused = kind === "vote" && revision !== body.revision && !body.replaces?.includes(revision);
    if (refused) keptOther(id, revision);
    if (progress) showProgress(progress);
    if (progress?.limit && progress.votes >= progress.limit) [todo, reason] = [[], "limit"];
    render();
    refill();
  },
  refused(detail) {
    refused = true;
    leaving = false;
    showNotice("refused", `One answer was not saved. ${detail} If this repeats, reload the page.`);
    refill();
  },
  sentElsewhere: () => refill(true), // For the count, which only the server knows.
  answeredElsewhere(id) {
    fetching.answered.add(id);
    todo = todo.filter((item) => item.id !== id);
  },
});

function settle(kind, body) {
  const entry = revisiting ?? { item: todo.shift() };
  if (!revisiting && done.push(entry) > UNDO_DEPTH) done.shift();
  // An answer replaces only what this page knows of, so a first answer replaces nothing.
  const replaces = revisiting ? [...(entry.replaces ?? []), entry.revision] : [];
  const revision = Math.max(Date.now(), Math.max(...replaces) + 1);
  Object.assign(entry, { kind, answer: body.answer, revision, replaces, elsewhere: false });
  if (Date.now() - toldAt > READ_MS) showNotice("elsewhere", "");
  fetching.answered.add(entry.item.id);
  revisiting = null;
  if (!todo.length) reason = "loading";
  outbox.put({ id: entry.item.id, kind, body: { ...body, revision, replaces } });
  render();
}

/** The server has kept a vote that this page knew nothing of. From now on, it can be corrected here. */
function keptOther(id, revision) {
  const entry = done.findLast(({ item }) => item.id === id);
  if (entry) Object.assign(entry, { replaces: [...(entry.replaces ?? []), revision], elsewhere: true });
  tell(ELSEWHERE.kept);
  fetching.behind = true;
  leaving = false;
}

function tell(text) {
  toldAt = Date.now();
  showNotice("elsewhere", text);
}

function keepDraft() {
  if (!revisiting && todo.length) draft = { id: todo[0].id, answer: frame.draft() };
}

function revisit(entry) {
  keepDraft();
  revisiting = entry;
  render();
}

/** Asks for more when items run low, and now and then to renew the leases on those in hand. */
async function refill(now = false) {
  // The request under way may have overtaken the vote that prompts this call, and found too many
  // items held to lease more. Its reply cannot stand for this call's, which waits its turn.
  if (fetching.busy) return void fetching.calls.push(now);
  const { behind } = fetching;
  const stale = behind || Date.now() - fetching.renewedAt > RENEW_MS;
  const waiting = fetching.trouble || (!todo.length && reason !== "loading");
  if (leaving || !(now || (!waiting && (stale || todo.length <= LOW_WATER)))) return;
  fetching.busy = true;
  clearTimeout(fetching.timer);
  const unsent = outbox.pending().map((entry) => entry.id);
  // After a gap the items in hand may be answered or given to others, so the server lists them anew.
  const kept = stale ? [] : todo;
  fetching.answered = new Set(unsent);
  const { data, trouble } = await call("POST", "next", { have: [...unsent, ...kept.map((item) => item.id)] });
  Object.assign(fetching, { busy: false, trouble, failures: trouble ? fetching.failures + 1 : 0 });

  let wait = trouble && backoff(fetching.failures);
  if (data) {
    fetching.renewedAt = Date.now();
    if (behind) fetching.behind = false;
    if (stale && todo.length) {
      keepOnly(data.items, behind || data.progress.votes > votesShown() + unsent.length);
      fetching.calls.push(false); // Listing them anew leased no more.
    }
    const known = new Set([...fetching.answered, ...todo.map((item) => item.id)]);
    todo.push(...data.items.filter((item) => !known.has(item.id)));
    reason = data.reason ?? "loading";
    showProgress(data.progress);
    if (!todo.length && reason === "loading") wait = outbox.pending().length ? 1000 : 50;
    else if (reason === "all_held" || reason === "paused") wait = (data.retry_after ?? PAUSED_SECONDS) * 1000;
  }
  if (wait) fetching.timer = setTimeout(refill, wait, true);
  render();
  const calls = fetching.calls.splice(0);
  if (calls.length) refill(calls.includes(true));
}

/** A lease that merely ran out still takes a late vote, so the item on show then stays. */
function keepOnly(held, votedElsewhere) {
  const [first] = todo;
  const ids = new Set(held.map((item) => item.id));
  todo = todo.filter((item) => ids.has(item.id) || (item === first && !votedElsewhere));
  if (todo[0] !== first && Date.now() - toldAt > READ_MS) tell(ELSEWHERE.passed);
}

/** Back from another window or device, where work may have gone on. */
function catchUp() {
  if (document.hidden) return;
  fetching.renewedAt = 0;
  refill(Boolean(fetching.trouble));
}

function render() {
  const unsent = outbox.pending().length;
  showSaving({ unsent, refused, trouble: (unsent && outbox.trouble) || fetching.trouble, fragile: outbox.fragile() });

  const next = revisiting ?? todo[0] ?? RESTS[unsent ? "saving" : reason];
  if (next === showing) return;
  showing = next;
  const back = revisiting ? done.indexOf(revisiting) > 0 : done.length > 0;
  byId("skip-label").textContent = revisiting?.kind === "vote" ? "Keep" : "Skip";
  if (revisiting) {
    const did = { vote: "answered", skip: "skipped", flag: "reported" }[revisiting.kind];
    const caption = revisiting.elsewhere
      ? "Your answer from another device or tab stands. Submit to replace it with this one."
      : `You ${did} this ${done.length - done.indexOf(revisiting) > 1 ? "earlier" : "last"}. Submit to change that.`;
    frame.show(revisiting.item, { answer: revisiting.answer, caption, back, skip: true, flag: revisiting.kind !== "vote" });
  } else if (todo.length) {
    const caption = page.passed && !done.length ? "You passed the test. From here on, the items are real." : "";
    frame.show(next, { answer: draft?.id === next.id ? draft.answer : null, caption, back, skip: true, flag: true });
  } else {
    frame.rest({ ...next, back, button: next.button, onclick: finish });
  }
}

function finish(event) {
  event.preventDefault();
  leaving = true;
  outbox.flush();
}

byId("finish-form").addEventListener("submit", finish);
addEventListener("online", () => fetching.trouble && refill(true));
addEventListener("focus", catchUp);
document.addEventListener("visibilitychange", catchUp);
addEventListener("pagehide", () => {
  keepDraft();
  tab.set(PLACE, { done, draft });
});
addEventListener("beforeunload", (event) => {
  if (outbox.fragile() || (outbox.trouble && outbox.pending().length)) event.preventDefault();
});

render();
outbox.flush();
refill();
