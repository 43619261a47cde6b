// What a widget calls to show an item. The frame finds the reader in it, and gives it its keys.

import { openReader } from "../reading/reader.js";
import { h } from "./dom.js";

const readers = new WeakMap();

export function drawFields(fields, item) {
  const reader = openReader(fields, item);
  readers.set(reader.element, reader);
  return reader.element;
}

/** An item with the controls that answer it. Each scrolls by itself, so both stay in reach. */
export const desk = (reading, ...controls) => h("div", { class: "desk" }, reading, h("div", { class: "asking" }, ...controls));

export const readerIn = (element) => readers.get(element.querySelector(".reader"));
