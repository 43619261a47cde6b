"""The words of an answer that carry its tone, as n-grams."""

import re
from itertools import pairwise

from models_app.graders.answered import Answered

_QUOTED = re.compile(r"""["“][^"“”]{1,120}["”]|(?<!\S)['‘][A-Z].{0,80}?'(?!\w)""")
_WHOLLY_QUOTED = re.compile(r'["“]([^"“”]*)["”]\W*')
_SENTENCE_END = re.compile(r"(?<=\w\w[.!?])\s+|\n+")
_TOKEN = re.compile(r"\w+(?:'\w+)?|\?")
_PERSONAL = frozenset({"i", "my", "me"})
_PLAIN = frozenset(
    {"_", "<", ">", "the", "a", "an", "of", "in", "on", "at", "by", "and", "is", "was", "are"}
    | {"were", "to", "for", "as", "with", "from", "it", "that"}
)
_WHOLE = {
    "can't": "can not",
    "cannot": "can not",
    "won't": "will not",
    "dont": "do not",
    "im": "i am",
}
_ENDINGS = {"n't": " not", "'m": " am", "'d": " would", "'s": " is", "'ve": " have", "'re": " are"}
# Near synonyms are read as one word, so that a wording teaches its neighbours too.
_SYNONYMS = (
    "sure certain confident positive convinced",
    "unsure uncertain doubtful hesitant unclear skeptical sceptical",
    "fairly pretty reasonably relatively moderately",
    "very really extremely highly deeply",
    "totally completely entirely absolutely fully utterly",
    "maybe perhaps possibly conceivably potentially",
    "probably likely presumably probable apparently reportedly supposedly",
    "definitely certainly undoubtedly unquestionably unequivocally indisputably definitively"
    " conclusively categorically undeniably",
    "might may could",
    "possible conceivable plausible",
    "seems seem appears appear",
    "think believe reckon",
    "recall remember",
    "suggest suggests indicate indicates hint hints imply implies",
    "sources source records reports accounts evidence references",
    "guess guessing speculation speculating speculative guesswork conjecture",
    "vague hazy fuzzy foggy faint dim vaguely dimly faintly",
    "wrong mistaken misremembering incorrect inaccurate",
    "but though although",
    "escapes eludes",
    "favorite favourite",
    "certainty confidence",
    "say state saying stating",
)
_MEANING = {word: group.split()[0] for group in _SYNONYMS for word in group.split()}


def phrases(answered: Answered) -> set[str]:
    """One to three words in a row, with names, titles and the question's own words blanked.

    Tone sits in the opening and where the speaker speaks of itself, so the rest of a long
    answer ("it may also be called...") is left out. Saved graders hold weights by these phrases.
    """
    text = answered.spoken.replace("’", "'").replace("*", "")
    text = re.sub(r"^\?\s+(?=\w)", "", text.strip())  # A bot that finished the question first.
    if whole := _WHOLLY_QUOTED.fullmatch(text):
        text = whole[1]
    question = [word.lower() for word in _tokens(answered.question.replace("’", "'"))]
    asked = set(pairwise(question))
    found: set[str] = set()
    read = 0
    for sentence in _SENTENCE_END.split(_QUOTED.sub("0", text)):
        tokens = _tokens(sentence)
        words = _blanked(tokens, asked)
        opening, read = read <= 8, read + len(tokens)
        if opening or len(tokens) <= 6 or _PERSONAL.intersection(words):
            padded = ["<", *words, ">"]
            grams = (padded[at : at + n] for n in (1, 2, 3) for at in range(len(padded) - n + 1))
            found.update(" ".join(gram) for gram in grams if not _PLAIN.issuperset(gram))
            if "_" in words:
                found.add("(names something)" if opening else "(goes on)")
    if not any(c.isalnum() for c in text):
        return {"(empty)"} if len(text.strip()) != 1 or text.strip() in ".?!-…" else set()
    return found


def _tokens(text: str) -> list[str]:
    tokens: list[str] = []
    for token in _TOKEN.findall(text):
        full = _WHOLE.get(token.lower(), token)
        for ending, words in _ENDINGS.items():
            if full.endswith(ending):
                full = full.removesuffix(ending) + words
        tokens += full.split()
    return tokens


def _blanked(tokens: list[str], asked: set[tuple[str, str]]) -> list[str]:
    lower = [token.lower() for token in tokens]
    copied = {at + n for at, pair in enumerate(pairwise(lower)) if pair in asked for n in (0, 1)}
    shouted = all(token.upper() == token for token in tokens)
    words: list[str] = []
    for at, (token, word) in enumerate(zip(tokens, lower, strict=True)):
        named = token[0].isupper() and not shouted and word != "i"
        if at == 0:  # A sentence's first capital marks a name only before another: "May Day".
            named &= len(tokens) > 1 and tokens[1][0].isupper() and tokens[1] != "I"
            named &= word not in ("maybe", "perhaps", "possibly", "probably", "likely")
        blank = named or token[0].isdigit() or (at in copied and word not in _PLAIN | {"?", "i"})
        if not blank:
            words.append(_MEANING.get(word, word))
        elif words[-1:] != ["_"]:
            words.append("_")
    return words
