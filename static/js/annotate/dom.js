// Builds elements. Strings become text nodes, so an item's text can never become markup.

export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

export const byId = (id) => document.getElementById(id);

export const keyCap = (key) => key && h("kbd", { "aria-hidden": "true" }, key.toUpperCase());

/** A radio button or checkbox that looks like a key. */
export function choice({ type = "radio", name, title, help, key, onclick }) {
  const input = h("input", { type, name, onclick, "aria-keyshortcuts": key || null });
  const label = h("label", { class: "choice", title: help || null }, input, key !== title && keyCap(key), h("strong", { dir: "auto" }, title));
  if (help) label.append(h("span", {}, help));
  return { input, label };
}

/** Keys for a list of things: the digits, then the letters. */
export const KEYS = [..."123456789abcdefghijklmnopqrstuvwxyz"];
