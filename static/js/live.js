// Keeps parts of a page current. An element with an id and data-live="SECONDS" is replaced by its
// newer self, from data-src or from the page's own address. One that comes back without
// data-live has ended, and the page is loaded again to show what followed.

const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));

async function follow(element) {
  for (;;) {
    await pause(Number(element.dataset.live));
    if (document.hidden) continue;
    const reply = await fetch(element.dataset.src ?? location.href).catch(() => null);
    if (!reply || reply.status >= 500) continue; // The site may be restarting.
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    const fresh = page.getElementById(element.id);
    if (!fresh) return;
    if (!fresh.dataset.live && !unsaved) return location.replace(location.href.split("#")[0]);
    if (fresh.innerHTML !== element.innerHTML && !element.contains(document.activeElement)) {
      element.replaceChildren(...fresh.childNodes);
    }
    if (!fresh.dataset.live) return;
  }
}

// Loading the page again must not throw away what someone is typing, nor call off a click.
let unsaved = false;
for (const type of ["input", "beforeunload"]) addEventListener(type, () => (unsaved = true));

document.querySelectorAll("[data-live]").forEach(follow);
