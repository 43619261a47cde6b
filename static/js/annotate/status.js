// What the annotation page says about saving and progress.

import { page } from "./frame.js";
import { byId, h } from "./dom.js";
import { amount, gettext, ngettext } from "./words.js";

const CAUSES = {
  "signed-out": gettext("You are signed out. Open your link again in another tab."),
  failed: gettext("Something is going wrong on the study’s server."),
  unreachable: gettext("There is no connection to the study."),
};

let votes = 0;

export const votesShown = () => votes;

/** Screen readers announce every write to a live region, changed or not. */
function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export function showNotice(name, text) {
  if (!text) return byId(`notice-${name}`)?.remove();
  if (!byId(`notice-${name}`)) byId("notices").append(h("p", { id: `notice-${name}`, class: "notice warning" }));
  write(byId(`notice-${name}`), text);
}

export function showSaving({ unsent, refused, trouble, fragile }) {
  const badge = byId("saving");
  const settled = refused ? ["error", gettext("Not saved")] : ["success", gettext("Saved")];
  const [look, text] = !unsent ? settled : trouble ? ["warning", gettext("{count} not saved", { count: unsent })] : ["", gettext("Saving…")];
  badge.className = `badge ${look}`;
  badge.hidden = !unsent && !votes && !refused;
  write(badge, badge.hidden ? "" : text);

  const cause = CAUSES[trouble];
  const kept = fragile
    ? gettext("Keep this tab open: your answers are sent as soon as that is possible.")
    : gettext("Your answers are kept on this device, and are sent as soon as that is possible.");
  showNotice("trouble", trouble && (unsent ? `${cause} ${kept}` : cause));
}

export function showProgress(progress) {
  // Replies can overtake each other.
  if (progress.votes < votes) return;
  votes = progress.votes;
  const counts = { count: votes, total: progress.limit };
  write(byId("count"), progress.limit ? gettext("{count} of {total}", counts) : ngettext("{count} done", "{count} done", votes));
  byId("share")?.setAttribute("value", votes);
  if (byId("earned")) write(byId("earned"), amount(progress.earned));
  if (progress.guidelines > page.guidelines) showNotice("guidelines", gettext("The guidelines have changed. Reload this page, and read them again."));
}
