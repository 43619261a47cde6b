// A passage's sentences and words in any script, and the sentences of sources that share words
// with one of them. It compares words and nothing else: it is no verdict.

import { lastBefore } from "./markdown.js";

const LONGEST_LINE = 5000;
const LONGEST_TEXT = 200_000;
const STEM = 6;
const MOST_MATCHES = 4;
const ENOUGH = 0.12;
const NEAR_BEST = 0.6;

const segmenters = {};
const split = (granularity, text) => (segmenters[granularity] ??= new Intl.Segmenter(undefined, { granularity })).segment(text);
const known = new WeakMap();

/** Each is {start, end, words}, and each word {start, end, stem}, with offsets into the raw text. */
export function sentencesOf(passage) {
  const leaves = passage.leaves();
  if (!known.has(leaves)) known.set(leaves, read(leaves));
  return known.get(leaves);
}

function read(leaves) {
  let text = "";
  const starts = leaves.map((leaf) => {
    // A formula is one word, whatever stops and line breaks it holds.
    text += (leaf.gap ? "\n" : "") + (leaf.whole ? "X".repeat(leaf.text.length) : leaf.text);
    return text.length - leaf.text.length;
  });
  const place = (from, to) => {
    const [first, last] = [from, to - 1].map((at) => lastBefore(starts, (start) => start <= at));
    const [a, b] = [leaves[first], leaves[last]];
    return { start: a.whole ? a.start : a.start + from - starts[first], end: b.whole ? b.end : b.start + to - starts[last] };
  };
  // A citation after the full stop belongs to the sentence before it, as a closing bracket does.
  text = text.slice(0, LONGEST_TEXT).replace(/ ?\[\d{1,3}\]/g, (citation) => ")".repeat(citation.length));
  const sentences = [];
  for (const line of text.matchAll(new RegExp(`.{1,${LONGEST_LINE}}`, "gu"))) {
    for (const { segment, index } of split("sentence", line[0])) {
      if (!segment.trim()) continue;
      const at = line.index + index;
      const words = Array.from(split("word", segment), ({ segment: word, index: from, isWordLike }) =>
        isWordLike ? [{ ...place(at + from, at + from + word.length), stem: stemOf(word) }] : [],
      );
      sentences.push({ ...place(at + segment.search(/\S/), at + segment.trimEnd().length), words: words.flat() });
    }
  }
  return sentences;
}

/** Without case, accents or vowel points, and cut short so that most endings do not matter. */
function stemOf(word) {
  const bare = word.toLowerCase().normalize("NFKD").replace(/[\u0300-\u036f\u0591-\u05c7\u064b-\u0655]/g, "").normalize("NFC");
  return /\d/.test(bare) ? bare.replace(/[.,]/g, "") : bare.slice(0, STEM);
}

/** Short words say little in an alphabet, but not as numbers or in Chinese. */
const bulk = (stem) => (/[\d\p{sc=Han}\p{sc=Hangul}]/u.test(stem) ? 1 : (stem.length / STEM) ** 1.5);

/** The best first, each as {passage, start, end, words}, where `words` are those that it shares. */
export function matches(words, passages) {
  const wanted = new Map(words.map(({ stem }) => [stem, 0]));
  const all = passages.flatMap((passage) =>
    sentencesOf(passage).map((sentence) => {
      const shared = sentence.words.filter(({ stem }) => wanted.has(stem));
      return { ...sentence, passage, words: shared, stems: new Set(shared.map(({ stem }) => stem)) };
    }),
  );
  for (const { stems } of all) for (const stem of stems) wanted.set(stem, wanted.get(stem) + 1);
  // A word that most sentences have tells none apart, in any language.
  const weight = (stem) => bulk(stem) * Math.log((all.length + 2) / (Math.max(wanted.get(stem), 1) + 0.5));
  const sum = (stems) => [...stems].reduce((total, stem) => total + weight(stem), 0);
  const whole = sum(wanted.keys());
  const ranked = all.map((one) => ({ ...one, score: sum(one.stems) / whole })).sort((a, b) => b.score - a.score);
  return ranked.slice(0, MOST_MATCHES).filter(({ score }) => score >= Math.max(ENOUGH, NEAR_BEST * ranked[0].score));
}
