// The page's texts in the study's language. A page that has no catalogue is English.
//
// Call these with literal strings, which is how they are found for translation.

const words = JSON.parse(document.getElementById("words")?.textContent ?? "{}");
const language = document.documentElement.lang;
let plurals;

const fill = (text, values) => text.replace(/\{(\w+)\}/g, (whole, name) => values[name] ?? whole);

/** `gettext("Group {number}", { number: 2 })` */
export const gettext = (text, values = {}) => fill(words[text] ?? text, values);

/** `ngettext("{count} answer", "{count} answers", 2)` */
export function ngettext(one, many, count, values = {}) {
  plurals ??= new Intl.PluralRules(language);
  return fill((words[one] ?? [one, many])[plurals.select(count) === "one" ? 0 : 1], { count, ...values });
}

/** An amount of money that came as "1234.50". */
export const amount = (text) => Number(text).toLocaleString(language, { minimumFractionDigits: 2 });
