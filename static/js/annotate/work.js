// The annotation page: keeps items ahead of the annotator, and hands answers to the outbox.

import { backoff, caller } from "./api.js";
import { openFrame, page, voteOf } from "./frame.js";
import { byId } from "./dom.js";
import { openOutbox } from "./outbox.js";
import { AGAIN, ELSEWHERE, FIRST, RESTS, revisited } from "./rests.js";
import { showNotice, showProgress, showSaving, votesShown } from "./status.js";
import { tab } from "./storage.js";
import { gettext } from "./words.js";

const LOW_WATER = 3;
const UNDO_DEPTH = 30;
const RENEW_MS = 60_000;
const PAUSED_SECONDS = 15;
const READ_MS = 10_000;
const PLACE = `sayso:place:${page.owner}`;

const place = tab.get(PLACE) ?? {};
const done = place.done ?? []; // What undo goes back through: {item, kind, answer, note, revision, replaces, elsewhere}.
let todo = [];
let revisiting = done.find(({ item }) => item.id === place.revisiting) ?? null;
const drafts = new Map(place.drafts); // Half-made answers and corrections, by item.
let drafting = null; // The id of the item on show, until it is voted on.
let closed = false;
let reason = "loading";
let showing = null;
let leaving = null; // What to do once every answer is saved.
let refused = false;
let toldAt = 0;
const fetching = { busy: false, calls: [], trouble: null, failures: 0, timer: 0, renewedAt: 0, behind: false, answered: new Set() };

const call = caller(page);
const frame = openFrame({
  submit: (answer, seconds) => settle("vote", { answer, seconds }),
  skip: () => (revisiting?.kind === "vote" ? (dropDraft(), revisit(null)) : settle("skip", {})),
  flag: (text) => settle("flag", { reason: text || revisiting?.note || "" }),
  back: () => revisit(done.at(revisiting ? done.indexOf(revisiting) - 1 : -1)),
});
const outbox = openOutbox(page.owner, call, {
  change() {
    if (leaving && !outbox.pending().length) return leaving();
    if (outbox.trouble) leaving = null;
    render();
  },
  saved({ progress, revision }, { id, kind, body }) {
    refused = kind === "vote" && revision !== body.revision && !body.replaces?.includes(revision);
    if (refused) keptOther(id, revision);
    if (progress) hear(progress);
    if (progress?.limit && progress.votes >= progress.limit) [todo, reason] = [[], "limit"];
    render();
    refill();
  },
  refused(detail) {
    refused = true;
    leaving = null;
    showNotice("refused", gettext("One answer was not saved. {why} If this repeats, reload the page.", { why: detail }));
    refill(true); // The cause may be one that ends the work, such as the study's closing.
  },
  sentElsewhere: () => refill(true), // For the count, which only the server knows.
  answeredElsewhere(id) {
    fetching.answered.add(id);
    todo = todo.filter((item) => item.id !== id);
  },
});

function settle(kind, body) {
  const entry = revisiting ?? { item: todo.shift() };
  // A skipped item that has come again has one place in the history, and none ahead.
  const earlier = done.findIndex((one) => one !== entry && one.item.id === entry.item.id);
  if (earlier >= 0) done.splice(earlier, 1);
  todo = todo.filter((item) => item.id !== entry.item.id);
  if (!revisiting && done.push(entry) > UNDO_DEPTH) done.shift();
  if (kind === "vote") dropDraft();
  // An answer replaces only what this page knows of, so a first answer replaces nothing.
  const replaces = revisiting ? [...(entry.replaces ?? []), entry.revision] : [];
  const revision = Math.max(Date.now(), Math.max(...replaces) + 1);
  Object.assign(entry, { kind, answer: body.answer, note: body.reason, revision, replaces, elsewhere: false });
  if (Date.now() - toldAt > READ_MS) showNotice("elsewhere", "");
  fetching.answered.add(entry.item.id);
  revisiting = null;
  if (!todo.length) reason = "loading";
  outbox.put({ id: entry.item.id, kind, body: { ...body, ...(body.answer && voteOf(body.answer)), revision, replaces } });
  render();
}

/** The server has kept a vote that this page knew nothing of. From now on, it can be corrected here. */
function keptOther(id, revision) {
  const entry = done.findLast(({ item }) => item.id === id);
  if (entry) Object.assign(entry, { replaces: [...(entry.replaces ?? []), revision], elsewhere: true });
  tell(ELSEWHERE.kept);
  fetching.behind = true;
  leaving = null;
}

/** Once the study has closed, nothing in hand is worth answering, and no vote can be changed. */
function hear(progress) {
  showProgress(progress);
  closed = progress.closed;
  if (closed) [todo, revisiting, reason] = [[], null, "finished"];
}

function tell(text) {
  toldAt = Date.now();
  showNotice("elsewhere", text);
}

function keepDraft() {
  if (drafting) drafts.set(drafting, frame.draft());
}

function dropDraft() {
  drafts.delete(drafting);
  drafting = null;
}

function keepPlace() {
  keepDraft();
  tab.set(PLACE, { done, revisiting: revisiting?.item.id, drafts: [...drafts].slice(-2 * UNDO_DEPTH) });
}

function revisit(entry) {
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
  const have = [...unsent, ...kept.map((item) => item.id)];
  // A tab that was left open must not take back a Finish.
  const { data, trouble } = await call("POST", "next", { have, resume: false });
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
    if (reason === "left") todo = [];
    hear(data.progress);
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
  if (document.hidden) return keepPlace(); // A phone may end a hidden tab with no other warning.
  fetching.renewedAt = 0;
  refill(Boolean(fetching.trouble));
}

function render() {
  const unsent = outbox.pending().length;
  showSaving({ unsent, refused, trouble: (unsent && outbox.trouble) || fetching.trouble, fragile: outbox.fragile() });

  const ended = closed ? "closed" : reason === "finished" && !votesShown() ? "nothing" : reason;
  const next = revisiting ?? todo[0] ?? RESTS[unsent ? "saving" : ended];
  if (next !== showing) show(next);
  // Not at first, or the first load would include what the second item's code or formulas need.
  if (done.length) frame.prepare(todo[revisiting ? 0 : 1]);
}

function show(next) {
  keepDraft();
  showing = next;
  drafting = (revisiting?.item ?? todo[0])?.id;
  const back = !closed && (revisiting ? done.indexOf(revisiting) > 0 : done.length > 0);
  const answer = drafts.get(drafting) ?? revisiting?.answer;
  byId("skip-label").textContent = revisiting?.kind === "vote" ? gettext("Keep") : gettext("Skip");
  if (revisiting) {
    const caption = revisited(revisiting, revisiting === done.at(-1));
    frame.show(revisiting.item, { answer, caption, back, skip: true, flag: revisiting.kind !== "vote" });
  } else if (todo.length) {
    const caption = next.skipped_before ? AGAIN : page.passed && !done.length ? FIRST : "";
    frame.show(next, { answer, caption, back, skip: true, flag: true });
  } else {
    frame.rest({ ...next, back, onclick: () => leave(() => finishForm.submit()) });
  }
}

function leave(how) {
  leaving = how;
  outbox.flush();
}

const finishForm = byId("finish-form");
// With work in hand, Finish leads to a page that says what it would mean, and asks.
finishForm.addEventListener("submit", (event) => {
  event.preventDefault();
  leave(() => location.assign(finishForm.action));
});
addEventListener("pageshow", () => (leaving = null)); // The Back button brings this page back as it was.
addEventListener("online", () => fetching.trouble && refill(true));
addEventListener("focus", catchUp);
document.addEventListener("visibilitychange", catchUp);
addEventListener("pagehide", keepPlace);
addEventListener("beforeunload", (event) => {
  if (outbox.fragile() || (outbox.trouble && outbox.pending().length)) event.preventDefault();
});

render();
outbox.flush();
refill();
