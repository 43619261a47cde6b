// Drops the second half of a double press, before anything on the page sees it.
//
// That is the same key, or a click or tap on the same spot, straight after the first. By then the
// first has often put something else there: the next item, a dialog, or what lay under a list.
// Any other press in between makes it a new press, so quick work is never held up.

const DOUBLE_MS = 500;
const NEAR_PX = 20;
const CONTROL = "a, button, label, summary, [role=option]";

/**
 * `isCommand(event)` says whether a key does something that must not happen twice. Other keys may
 * be meant twice, in a text or for two questions in a row, and are let through.
 * Returns a function that says whether the present key is such a repeat.
 */
export function dropDoublePresses(isCommand) {
  let last = {};
  let doubled = false;
  const recent = (event) => event.timeStamp - last.time < DOUBLE_MS;
  const listen = (type, listener) => addEventListener(type, listener, { capture: true });

  function drop(event) {
    event.preventDefault();
    event.stopPropagation();
  }

  listen("keydown", (event) => {
    if (event.key === "Shift") return;
    doubled = event.key === last.key && (event.repeat || recent(event));
    if (doubled && last.command) drop(event);
    else last = { key: event.key, time: event.timeStamp, command: isCommand(event) };
  });

  // Decided here, as a label passes one press on as a second click.
  listen("pointerdown", (event) => {
    doubled = recent(event) && Math.hypot(event.clientX - last.x, event.clientY - last.y) < NEAR_PX;
  });
  // A control must not even take the focus, or Enter would press it. Text can still be selected.
  listen("mousedown", (event) => doubled && event.target.closest(CONTROL) && drop(event));
  listen("click", (event) => {
    if (!event.detail) return; // Made by a key or a script.
    if (doubled) drop(event);
    else last = { x: event.clientX, y: event.clientY, time: event.timeStamp };
  });

  return () => doubled;
}
