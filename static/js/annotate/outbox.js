// Answers wait here, on the device, until the server has acknowledged them.
//
// Each item has a storage key of its own, so tabs never overwrite each other's answers. Any tab may
// send any of them: the server ignores a repeat, and a revision older than the one that it has.

import { backoff } from "./api.js";
import { device } from "./storage.js";

/**
 * `on` has `change()`, `saved(data, entry)` and `refused(detail)`, and for what other tabs do,
 * `answeredElsewhere(itemId)` and `sentElsewhere()`.
 */
export function openOutbox(owner, call, on) {
  const prefix = `sayso:outbox:${owner}:`;
  const unstored = new Map();
  let sending = false;
  let failures = 0;
  let timer;

  const read = (id) => unstored.get(id) ?? device.get(prefix + id);

  function pending() {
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
    for (let entry; !blocked && (entry = pending().find(({ id }) => !failed.has(id))); ) {
      const { data, trouble, detail } = await call("PUT", `items/${entry.id}/${entry.kind}`, entry.body);
      if (trouble === "failed") failed.add(entry.id);
      else if (trouble && trouble !== "refused") blocked = trouble;
      if (blocked || trouble === "failed") continue;
      // A correction may have replaced it while it was under way.
      if (read(entry.id)?.body.revision === entry.body.revision) {
        unstored.delete(entry.id);
        device.remove(prefix + entry.id);
      }
      if (data) on.saved(data, entry);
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
    pending,
    flush,
    /** Whether closing the tab would lose an answer. */
    fragile: () => unstored.size > 0,
    put(entry) {
      if (device.set(prefix + entry.id, entry)) unstored.delete(entry.id);
      else unstored.set(entry.id, entry);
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
