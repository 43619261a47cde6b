// Draws the texts and items that annotation/templatetags/reading.py has put on a page as raw text.

import { clamped, isLong } from "./item.js";
import { passage, toUnits } from "./passage.js";
import { openReader } from "./reader.js";

const readers = [];

for (const box of document.querySelectorAll("[data-passage]")) {
  const { text, spans = [], plain, brief } = JSON.parse(box.dataset.passage);
  const drawn = passage(text, { plain });
  drawn.paint("marks", toUnits(text, spans));
  box.replaceWith(brief && isLong(text) ? clamped(drawn.element, "tall") : drawn.element);
  // What is marked is what the reader came for, so a folded text shows that part.
  const first = brief && drawn.element.querySelector("[data-marked~=wrong], [data-marked~=unsupported]");
  const below = first ? first.getBoundingClientRect().top - drawn.element.getBoundingClientRect().top : 0;
  if (below > drawn.element.clientHeight / 2) drawn.element.scrollTop = below;
}

for (const box of document.querySelectorAll("[data-reader]")) {
  const { fields, item, spans } = JSON.parse(box.dataset.reader);
  const reader = openReader(fields, item);
  for (const { field, index, passage: one } of reader.judged) {
    one.paint("marks", toUnits(one.raw, spans.filter((span) => span.field === field && span.index === index)));
  }
  box.replaceWith(reader.element);
  reader.settle();
  readers.push(reader);
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, textarea, select, .wide, .formula")) return;
  if (readers[0]?.press(event)) event.preventDefault();
});
