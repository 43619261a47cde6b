// Markdown as chatbots write it, parsed so that every word knows its place in the raw text.
//
// markdown-it does the parsing. What is changed here keeps a text from losing characters that
// were never meant as markup.

// This build is the smaller one. It sets a global.
import "../../vendor/markdown-it/markdown-it.umd.min.js";

const DEEPEST = 24;
const MOST_TOKENS = 20_000;
const FORMULA_LINES = 60;
const ENVIRONMENT = /^\\begin\{([A-Za-z]{1,20}\*?)\}/;
const DISPLAYED = /(?<!\$)\$\$((?:\\\$|[^$]){1,2000})\$\$(?!\$)|\\\[([^]{1,2000}?)\\\]/y;
const BRACKETED = /\\\([^]{1,2000}?\\\)/y;
// One dollar sign opens only before a word and closes only after one, which leaves prices alone.
const TIGHT = /(?<![\w$])\$(?!\s)((?:\\\$|[^$\n`]){1,500})(?<![\s\\([*/~-])\$(?![\w{])|(?<![\w$])\$[a-z]\$(?=[a-z]{2}\b)/y;
const PADDED = /(?<![\w$]|\d\s)\$ ([^$\n`]{1,500}) \$(?!\s?[\w$]*\d)/y;

export const isAddress = (text) => /^(https?:\/\/|mailto:)\S+$/i.test(text);

const parser = globalThis.markdownit({ maxNesting: DEEPEST });
// A definition such as "[1]: https://…" would vanish, and "&amp;" may be the very answer.
parser.disable(["reference", "entity", "text_join", "fragments_join"]);
parser.validateLink = (text) => isAddress(text) || text.startsWith("data:image/");
parser.normalizeLinkText = (text) => text;

parser.inline.State = class extends parser.inline.State {
  pushPending() {
    const token = super.pushPending();
    token.at = this.src.lastIndexOf(token.content, this.pos - token.content.length);
    return token;
  }

  push(...kind) {
    return Object.assign(super.push(...kind), { at: this.pos });
  }

  /** A star in 2*3*4 or (a+b)*c multiplies, and a lone sign as in '_' or java.util.*; is code. */
  scanDelims(start, inWords) {
    const found = super.scanDelims(start, inWords);
    const [before = " ", after = " "] = [this.src[start - 1], this.src[start + found.length]];
    found.can_open &&= !/[A-Za-z0-9)\]/]/.test(before) && !(found.length === 1 && /^[.'"][;,'"]$/.test(before + after));
    // Bots write **Note:**Text, above all in scripts without spaces.
    found.can_close ||= found.length === 2 && this.src[start] === "*" && /[:.!?：。！？，）”」]/.test(before);
    return found;
  }
};

/** Reads what `pattern` finds as one token, if `accept` agrees. */
function inlineRule(type, firsts, pattern, accept = () => true) {
  parser.inline.ruler.before("escape", type, (state, silent) => {
    if (!firsts.includes(state.src[state.pos])) return false;
    pattern.lastIndex = state.pos;
    const found = pattern.exec(state.src);
    if (!found || pattern.lastIndex > state.posMax || !accept(found)) return false;
    if (!silent) Object.assign(state.push(type, "", 0), { content: found[0], meta: found });
    state.pos += found[0].length;
    return true;
  });
}

/** Words with no sign of TeX, as lie between the dollar signs of "$5 and 10$". */
const isProse = (text) => !/[\\^_={]/.test(text) && /(^|\s)\p{L}{2,}[,.;:]?\s|\s\p{L}{3}/u.test(text) && !/\s[+*/<>-]\s/.test(text);

// Names such as __init__ and _URL_0_, and a doubled backslash as in \\server, stay as they are.
inlineRule("literal", "_\\", /__(?:[a-z][a-z0-9_]{0,60}?|[A-Z_]{1,60}?)__|_[^\W_]{1,30}(?:_[^\W_]{1,30}){1,9}_|\\\\/y);
// \[1\] is a citation whose brackets were escaped, and "$$ or $$" rates a restaurant.
inlineRule("formula", "$\\", DISPLAYED, ([, dollars, brackets]) => (dollars ? !isProse(dollars) : !/^[\p{L}\d ,]+$/u.test(brackets)));
inlineRule("formula", "\\", BRACKETED);
inlineRule("formula", "$", TIGHT, ([, tex = ""]) => !isProse(tex));
inlineRule("formula", "$", PADDED, ([, tex]) => !isProse(tex) && /[a-z]/i.test(tex) && /^.$|[\\^_=+<>(]/.test(tex));
// In a path or a pattern, such as C:\Users\_me or \d+\.\d+, a backslash escapes nothing.
inlineRule("literal", "\\", /(?<=\\[A-Za-z]\S{0,100})\\[^\sA-Za-z]|\\[^\sA-Za-z](?=\S{0,100}\\[A-Za-z])/y);

/** On lines of its own, so that a line such as "- x" in it starts no list. */
function formulaBlock(state, first, end, silent) {
  const line = (n) => state.src.slice(state.bMarks[n] + state.tShift[n], state.eMarks[n]).trimEnd();
  const environment = ENVIRONMENT.exec(line(first))?.[1];
  const closing = environment ? `\\end{${environment}}` : { $$: "$$", "\\[": "\\]" }[line(first).slice(0, 2)];
  if (!closing || line(first).includes(closing, 2)) return false;
  let last = first + 1;
  while (last < Math.min(end, first + FORMULA_LINES) && line(last) && !line(last).includes(closing)) last++;
  if (last >= end || !line(last).endsWith(closing)) return false;
  if (silent) return true;
  const content = state.getLines(first, last + 1, state.blkIndent, false).trim();
  Object.assign(state.push("formula_block", "", 0), { content, map: [first, last + 1] });
  state.line = last + 1;
  return true;
}
parser.block.ruler.before("table", "formula_block", formulaBlock, { alt: ["paragraph"] });

/**
 * markdown-it's tokens, or null for a text that is too deep or has too many parts.
 *
 * A token with content gains `place(n)`, the offset in `raw` of its content's nth character.
 * A child of it has `at`, where in that content it starts or, if it is syntax, somewhere before.
 */
export function parse(raw, tables = true) {
  parser[tables ? "enable" : "disable"]("table");
  // Each replacement is as long as what it replaces.
  const text = raw.replace(/\r\n/g, " \n").replace(/\r/g, "\n").replace(/\0/g, "\ufffd");
  const starts = [0, ...Array.from(text.matchAll(/\n/g), (found) => found.index + 1), text.length + 1];
  // One line alone is no list or heading: "1984." and "> 5" are answers.
  const tokens = text.trim().includes("\n") ? parser.parse(text, {}) : oneLine(text);
  const size = tokens.reduce((sum, token) => sum + 1 + (token.children?.length ?? 0), 0);
  if (size > MOST_TOKENS || tokens.some((token) => token.level >= DEEPEST - 2)) return null;

  let [cursor, rowEnd] = [0, 0];
  for (const token of tokens) {
    if (token.type === "tr_open") [cursor, rowEnd] = [starts[token.map[0]], starts[token.map[0] + 1] - 1];
    // A table would drop the cells that a row has too many, as one with P(A|B) has.
    if (token.type === "tr_close" && /[^\s|]/.test(text.slice(cursor, rowEnd))) return parse(raw, false);
    if (!token.content) continue;
    const pieces = [];
    let from = 0;
    if (token.map) {
      // A line of content is its line of the text, less the indentation and bullets before it.
      token.content.split("\n").forEach((content, n) => {
        const line = Math.min(token.map[0] + n + (token.type === "fence" ? 1 : 0), starts.length - 2);
        const words = content.trimStart();
        const at = starts[line] + text.slice(starts[line], starts[line + 1] - 1).lastIndexOf(words);
        pieces.push([from, at - (content.length - words.length)]);
        from += content.length + 1;
      });
    } else {
      // A cell has lost the backslash before each of its bars.
      for (const content of token.content.split(/(?=\|)/)) {
        const at = text.indexOf(content, cursor);
        pieces.push([from, at]);
        [from, cursor] = [from + content.length, at + content.length];
      }
    }
    token.place = (n) => {
      const [start, at] = pieces[lastBefore(pieces, ([one]) => one <= n)];
      return at + n - start;
    };
  }
  return tokens;
}

function oneLine(text) {
  const [inline] = parser.parseInline(text.trim(), {});
  const line = text.slice(0, text.search(/\S|$/)).split("\n").length - 1;
  return [{ type: "paragraph_open", tag: "p", nesting: 1 }, Object.assign(inline, { map: [line] }), { nesting: -1 }];
}

/** The position of the last member that passes, in a list where those come first; else 0. */
export function lastBefore(list, passes) {
  let [low, high] = [0, list.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (passes(list[middle])) low = middle;
    else high = middle - 1;
  }
  return low;
}
