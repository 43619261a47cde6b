// Small behaviours that any page asks for with a data attribute.

const phone = matchMedia("(max-width: 56rem)");

// The side navigation is open in the markup, so that it works without scripts.
function fold() {
  for (const menu of document.querySelectorAll("details[data-fold]")) menu.open = !phone.matches;
}
fold();
phone.addEventListener("change", fold);

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  const source = button.parentElement.querySelector("code");
  button.dataset.label ??= button.textContent;
  try {
    await navigator.clipboard.writeText(button.dataset.copy || source.textContent);
    button.textContent = "Copied";
  } catch {
    // Browsers keep the clipboard from pages served over plain HTTP.
    if (source) getSelection().selectAllChildren(source);
    button.textContent = "Press Ctrl+C";
  }
  setTimeout(() => (button.textContent = button.dataset.label), 2000);
});
