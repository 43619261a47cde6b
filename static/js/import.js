// The import pages: refuses a file that is too large before it is sent, and keeps the preview
// current as columns and options are chosen.

const file = document.querySelector("input[data-megabytes]");
file?.addEventListener("change", () => {
  const limit = Number(file.dataset.megabytes);
  const tooLarge = file.files[0]?.size > limit * 1e6;
  file.setCustomValidity(tooLarge ? `This file is over the limit of ${limit} MB. Split it.` : "");
  file.reportValidity();
});

const form = document.getElementById("choices");
let latest = 0;
form?.addEventListener("change", async (event) => {
  // Items and votes have different options, so that choice loads the page afresh.
  if (event.target.name === "holds") {
    const kept = [...new FormData(form)].filter(([name, value]) => value && ["holds", "mask", "paths"].includes(name));
    return location.replace(`?${new URLSearchParams(kept)}`);
  }
  // Another sheet has its own header, and another header its own columns.
  const outdated = { sheet: "[name=header], [name^=map-]", header: "[name^=map-]" }[event.target.name];
  if (outdated) for (const menu of form.querySelectorAll(outdated)) menu.value = "";
  const request = ++latest;
  const query = new URLSearchParams([...new FormData(form)].filter(([name, value]) => value && name !== "csrfmiddlewaretoken"));
  const verdict = document.getElementById("verdict");
  verdict.ariaBusy = "true";
  const reply = await fetch(`?${query}`).catch(() => null);
  if (request === latest) verdict.ariaBusy = "false";
  if (!reply?.ok) return; // "Update the preview" will say what is wrong.
  const page = new DOMParser().parseFromString(await reply.text(), "text/html");
  if (request !== latest || !page.getElementById("choices")) return;
  const focused = document.activeElement.id;
  for (const id of ["verdict", "columns", "sample"]) {
    document.getElementById(id).replaceChildren(...page.getElementById(id).childNodes);
  }
  document.getElementById(focused)?.focus();
  // Coming back from a failed import then finds the same choices.
  history.replaceState(null, "", `?${query}`);
});
