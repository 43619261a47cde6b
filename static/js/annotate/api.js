// Calls the study's API as this page's annotator.

const TIMEOUT_MS = 15_000;

/**
 * Resolves to `{data}`, or to `{trouble, detail}` where trouble is
 *   "refused"      Sayso will never accept this request
 *   "signed-out"   it will once the annotator has opened their link again
 *   "failed"       Sayso broke on this request, and may not on another
 *   "unreachable"  no answer from Sayso itself; a proxy's or a hotspot's page is not one
 */
export function caller({ api, annotator }) {
  return async (method, path, body) => {
    const text = JSON.stringify(body);
    try {
      const response = await fetch(api + path, {
        method,
        body: text,
        headers: {
          "Content-Type": "application/json",
          "X-CSRFToken": /(?:^|; )csrftoken=([^;]*)/.exec(document.cookie)?.[1] ?? "",
          "X-Annotator": annotator,
        },
        // Lets a vote outlive its tab. Browsers allow that for 64 kB in all.
        keepalive: method === "PUT" && text.length < 10_000,
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      if (response.status === 401 || response.status === 403) return { trouble: "signed-out" };
      if (response.status === 500) return { trouble: "failed" };
      const data = await response.json();
      if (response.ok && (data.saved || data.items)) return { data };
      if ([400, 404, 409].includes(response.status) && data.detail) return { trouble: "refused", detail: data.detail };
    } catch {
      // Offline, timed out, or not JSON.
    }
    return { trouble: "unreachable" };
  };
}

/** Milliseconds before the next try, spread out so that a restarted site is not stormed. */
export const backoff = (failures) => Math.min(250 * 2 ** failures, 8000) * (0.75 + Math.random() / 2);
