// Answers wait here, on the device, until the server has acknowledged them.
//
// Each item has a storage key of its own, so tabs never overwrite each other's answers. Any tab may
// send any of them: the server ignores a repeat, and a revision older than the one that it has.

import { backoff } from "./api.js";
import { device } from "./storage.js";

/**
 * `on` has `change()`, `saved(data, letter)` and `refused(detail)`, and for what other tabs do,
 * `answeredElsewhere(itemId)` and `sentElsewhere()`.
 */
export function openOutbox(owner, call, on) {
  const prefix = `sayso:outbox:${owner}:`;
  const unstored = new Map();
  let sending = false;
  let failures = 0;
  let timer;

  const read = (id) => unstored.get(id) ?? device.get(prefix + id);

  function letters() {
    const ids = new Set([...device.keys(prefix).map((key) => key.slice(prefix.length)), ...unstored.keys()]);
    return [...ids].map(read).filter(Boolean).sort((a, b) => a.body.revision - b.body.revision);
  }

  async function flush() {
    if (sending) return;
    sending = true;
    clearTimeout(timer);
    // One answer that the server cannot take must not hold up the rest.
    const failed = new Set();
    let blocked = null;
    for (let letter; !blocked && (letter = letters().find(({ id }) => !failed.has(id))); ) {
      const { data, trouble, detail } = await call("PUT", `items/${letter.id}/${letter.kind}`, letter.body);
      if (trouble === "failed") failed.add(letter.id);
      else if (trouble && trouble !== "refused") blocked = trouble;
      if (blocked || trouble === "failed") continue;
      // A correction may have replaced it while it was under way.
      if (read(letter.id)?.body.revision === letter.body.revision) {
        unstored.delete(letter.id);
        device.remove(prefix + letter.id);
      }
      if (data) on.saved(data, letter);
      else on.refused(detail);
    }
    outbox.trouble = blocked ?? (failed.size ? "failed" : null);
    failures = outbox.trouble ? failures + 1 : 0;
    if (outbox.trouble) timer = setTimeout(flush, backoff(failures));
    sending = false;
    on.change();
  }

  const outbox = {
    trouble: null,
    letters,
    flush,
    /** Whether closing the tab would lose an answer. */
    fragile: () => unstored.size > 0,
    put(letter) {
      if (device.set(prefix + letter.id, letter)) unstored.delete(letter.id);
      else unstored.set(letter.id, letter);
      flush();
    },
  };

  addEventListener("online", flush);
  addEventListener("focus", flush);
  addEventListener("storage", ({ key, newValue }) => {
    if (!key?.startsWith(prefix)) return;
    if (newValue) {
      on.answeredElsewhere(key.slice(prefix.length));
      // Should that tab close before it has sent this, it falls to this one.
      clearTimeout(timer);
      timer = setTimeout(flush, 2000);
    } else {
      on.sentElsewhere();
    }
    on.change();
  });
  return outbox;
}
