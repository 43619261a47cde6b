// The editors: a warning before edits are lost, guidelines shown as they are typed, and only the
// fields that a kind of question has.

let unsaved = false;
document.addEventListener("input", () => (unsaved = true));
addEventListener("submit", (event) => (unsaved &&= event.defaultPrevented));
addEventListener("click", (event) => (unsaved &&= !event.target.closest("[data-discard]")));
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

const guidelines = document.getElementById("guidelines");
let timer;

guidelines?.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(async () => {
    const typed = guidelines.guidelines.value;
    // Posted without "save", the page comes back rendered and nothing is stored.
    const response = await fetch("", { method: "POST", body: new FormData(guidelines) }).catch(() => null);
    const page = response && new DOMParser().parseFromString(await response.text(), "text/html");
    const rendered = page?.getElementById("rendered");
    if (rendered && typed === guidelines.guidelines.value) document.getElementById("rendered").replaceWith(rendered);
  }, 250);
});

const kind = document.getElementById("id_kind");

function showFieldsOfKind() {
  for (const name of ["options", "min", "low", "max", "high"]) {
    const applies = name === "options" ? kind.value.startsWith("choice") : kind.value === "scale";
    kind.form.elements[name].parentElement.hidden = !applies;
  }
  kind.form.elements.better.parentElement.hidden = ["choice", "text"].includes(kind.value);
}

if (kind) {
  kind.addEventListener("change", showFieldsOfKind);
  showFieldsOfKind();
}
