"""What can be told from the English wording of a question or an answer, without a model."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from models_app.english import NUMBERS, TENS, unaccented

MAX_CHARACTERS = 1000
"""A reply gives its answer early, and what follows is explanation."""

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?![.!?])|\n+")
_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+(?:'[a-z]+)?[+#]*")
# A common word counts where it is a name, as in "The Who".
_TITLE_WORD = re.compile(r"(?<=\w )(?!The\b|An\b)[A-Z][a-z]+|(?<=\b[Tt]he )who\b")
_PRONOUN_ONE = re.compile(r"\b(?:(?:the|this|that|which|no|an? \w+|number) one|one (?:of|day))\b")
_STOP_WORDS = """
    a an the this that these those some any all each every both other another such own same
    i me my mine myself we us our you your yours yourself he him his she her it its they them their
    am is are was were be been being do does did have has had will would can could should shall may
    might must and or but if so because as than then of in on at by for with about to from into up
    out over what which who whom whose when where why how there here yes no not never nor very too
    also just really quite probably definitely actually absolutely always most more much lot lots
    around approximately roughly well oh ah hmm okay ok hi hello like likes liked love loves loved
    enjoy enjoys enjoyed prefer adore favorite favourite best fan big huge great good nice think say
    choose pick go got get know sure thing things something kind sort type bit named called
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())
_NUMBER = "|".join(NUMBERS)
_SPELT = re.compile(
    rf"\b(?:(?P<hundreds>{_NUMBER}) hundred\b(?: and)? ?)?"
    rf"(?:(?P<tens>{'|'.join(TENS)})\b[- ]?)?(?:(?P<units>{_NUMBER})\b)?"
)
_WHOLE_WORD = re.compile(
    rf"(?:{_NUMBER})(?:(?:[- ](?:{_NUMBER})| hundred(?: and)?)\b)+|\w+(?:[-'.,]\w+)*[+#]*", re.I
)

_AUXILIARY = "am|is|are|was|were|do|does|did|have|has|can|could|will|would|should"
_ASKS = re.compile(
    rf"^\W*(?:what|which|who|whom|whose|when|where|why|how|{_AUXILIARY}|may|"
    r"tell me|name|give|list|explain|describe|recommend|suggest)\b",
    re.I,
)
_FOLLOWS_UP = re.compile(
    r"\W*(?:(?:what|how) about\b|(?:and )?(?:(?:do|did|have|are) )?"
    r"(?:you|yours|yourself|why(?: not)?|what|really|how|who|when|where|which one)?\W*$)",
    re.I,
)
_POINTS = re.compile(r"\b(?:it|its|that|this|those|he|him|his|she|her|they|them|their)\b", re.I)
_POLAR = re.compile(rf"\W*(?:{_AUXILIARY})\s", re.I)
# These open like a yes-or-no question and still ask for a thing.
_WANTS_A_THING = re.compile(
    r"\b(?:what|which|who|where|when|how|or|any|favou?rite|prefer|tell|know|name|recommend|"
    r"suggest|share|sharing)\b|^(?:do you have|have you got|is there)\b",
    re.I,
)
_NO = re.compile(
    r"^\W*(?:(?:oh|well|ah|sadly|unfortunately|actually)\W+)?(?:no(?=\s*(?:[^\w\s]|$|i\b))|nope|nah|"
    r"never|not (?:really|at all|yet)|(?:of course|absolutely|certainly|definitely) not|"
    r"(?:that|it)(?:'s| is) (?:false|not true|a (?:common )?myth))\b",
    re.I,
)
_YES = re.compile(
    r"^\W*(?:(?:oh|well|ah|actually)\W+)?(?:yes|yeah|yep|yup|of course|absolutely|definitely|"
    r"certainly|indeed|sure|(?:i|it) (?:do|am|have|is|can|would)(?=\s*(?:[,.!]|$)))\b",
    re.I,
)
_NEGATION = re.compile(r"\b(?:no|nope|nah|not|none|never|neither|nothing|zero|0)\b|n't", re.I)
_OPTIONS = re.compile(r"((?:\w+, )*\w+)(?: person)?,? or (?:in |at )?(?:an? |the )?(\w+)")
_HAVING = re.compile(r"(?:do you (?:have|own|keep)|have you got) (?!a favou?rite)|how many", re.I)
_WHY = re.compile(r"\b(?:why|reason|how come|what (?:makes|causes))\b", re.I)
_DECLINES = re.compile(
    r"\b(?:do(?:n't| not)(?: really| actually)? (?:know|remember|understand|"
    r"have (?:the |a |an |any )?(?:personal|abilit|capa|access|favou?rite|preference|opinion|"
    r"answer|enough|real-time|physical|feelings|taste|name|one\b|information))|"
    r"no (?:idea|clue|ability|personal|preference|favou?rite|comment|way of)|"
    r"(?:can't|cannot|couldn't|unable to|not able to|won't|rather not|not to) (?:\w+ )?"
    r"(?:say|tell|answer|help|provide|share|disclose|decide|choose|pick|recall|remember|"
    r"discuss|taste|eat|have|experience)|not (?:equipped|capable)|subjective|something else|"
    r"what (?:do )?you mean)",
    re.I,
)
_COMMITS = re.compile(
    r"\b(?:if i (?:had|could|were)|i(?:'d| would) (?:have to )?(?:say|pick|choose|go)|"
    r"i (?:do |really )?(?:love|like|enjoy|prefer|think|believe|live|work)d?|"
    r"my (?:favou?rite|name)|fan of|(?:made|built|created|designed|developed|trained) by)\b",
    re.I,
)
_SHRUG = re.compile(
    r"(?:\W*\b(?:sorry|well|oh|hmm+|um+|uh|honestly|really|sadly|i'm afraid|"
    r"(?:i have |i've )?(?:absolutely )?no (?:idea|clue|comment)|(?:i )?dunno|beats me|"
    r"(?:i'm |i am )?(?:not (?:really |quite )?(?:sure|certain)|unsure)|not a clue|hard to say|"
    r"(?:i )?(?:really )?(?:don'?t|do not|can'?t|cannot|couldn'?t) (?:know|say|remember|tell)|"
    r"who knows|idk|i'd rather not say|good question|it depends)\b)*[.?!…\s-]*",
    re.I,
)
_REJECTS = re.compile(
    r"(?:(?:\bnot|n't)(?: really)? (?:like|love|enjoy|have|own|live in|(?:a (?:big )?)?fan of)|"
    r"\b(?:not|hate|dislike|can't stand)) (?:(?:an?|the|any) )?[^\s.,;!?]+(?: (?-i:[A-Z])\w+)*",
    re.I,
)


@dataclass(frozen=True)
class Asks:
    """What the wordings of one question ask for."""

    yes_or_no: bool
    why: bool
    having: float
    """The share like "Do you have a dog?", which takes a yes, a no or a thing."""


def tidy(text: str) -> str:
    """The start of a text, without emphasis marks, odd spacing or typographic apostrophes."""
    text = unicodedata.normalize("NFKC", text.strip()[:MAX_CHARACTERS]).replace("’", "'")
    text = re.sub(r" ?' (?=(?:s|t|m|d|ve|re|ll)\b)", "'", re.sub(r"[^\S\n]+", " ", text))
    return re.sub(r"\*\*|__", "", text).strip()


def sentences(text: str) -> list[str]:
    return [sentence for sentence in _SENTENCE_END.split(text) if sentence.strip()]


def statements(answer: str) -> str:
    """An answer without the questions that it asks back, unless it holds nothing else."""
    said = [sentence for sentence in sentences(answer) if not sentence.endswith("?")]
    return " ".join(said) or answer


def asks(text: str) -> bool:
    """Whether a turn is a question or a request. Speech transcripts have no question marks."""
    return any(mark in text for mark in "?？؟") or any(map(_ASKS.match, sentences(text)))


def asking_part(question: str) -> str:
    """The sentence that asks, unless it leans on the one before, as "And yours?" does."""
    last = next((s for s in reversed(sentences(question)) if asks(s)), question)
    leans = re.search(r"\b(?:it|them|one|yours|that|those)\b\W*$", last, re.I)
    return last if terms(last) and not leans else question


def asked_for(questions: Sequence[str]) -> Asks:
    def share(holds: Callable[[str], object]) -> float:
        return sum(bool(holds(question)) for question in questions) / len(questions)

    return Asks(share(_is_polar) > 0.3, share(_WHY.search) > 0.25, share(_HAVING.match))


def _is_polar(question: str) -> bool:
    last = (sentences(question) or [""])[-1]
    last = re.sub(r"^(?:tell me|may i ask).*? (?:if|whether)\b", "is", last, flags=re.I)
    return bool(_POLAR.match(last)) and not _WANTS_A_THING.search(last)


def yes_or_no(answer: str) -> int:
    """1 or −1 if the answer opens with a yes or a no, else 0."""
    return -1 if _NO.match(answer) else 1 if _YES.match(answer) else 0


def declines(answer: str) -> tuple[bool, bool]:
    """Whether it declines to answer, and whether it then answers after all."""
    found = _DECLINES.search(answer)
    return bool(found), bool(found and _COMMITS.search(answer, found.end()))


def rejected(answer: str) -> list[range]:
    """The places of what it turns down, as "I don't like Queen" does Queen."""
    return [range(*found.span()) for found in _REJECTS.finditer(answer)]


def is_a_shrug(answer: str) -> bool:
    """Whether it is empty, or nothing but a way to say "I don't know"."""
    return len(answer) < 100 and bool(_SHRUG.fullmatch(answer))


def words(text: str) -> list[tuple[int, int]]:
    """Where each word begins and ends. A spelt number is one, and so is a text that has none."""
    return [match.span() for match in _WHOLE_WORD.finditer(text)] or [(0, len(text))]


def terms(text: str) -> list[str]:
    """The stems of the words that carry meaning, with numbers as digits."""
    titled = {word.casefold() for word in _TITLE_WORD.findall(text)}
    plain = _PRONOUN_ONE.sub(" ", unaccented(text.casefold()))
    words = _WORD.findall(_SPELT.sub(_digits, plain))
    bare = [word.partition("'")[0] for word in words if not word.endswith("n't")]
    return [_stem(word) for word in bare if word not in STOP_WORDS or word in titled]


def in_digits(text: str) -> str:
    """The text in lower case, with its spelt numbers as digits."""
    return " ".join(_SPELT.sub(_digits, text.casefold()).split())


def negates(answer: str) -> bool:
    return bool(_NEGATION.search(answer))


def terms_of_word(word: str) -> frozenset[str]:
    """As in the middle of a sentence, where a capital makes a name of "Who" or "Up"."""
    return frozenset(terms(f"of {word}"))


def names(text: str) -> set[str]:
    """The terms that are numbers, or capitalised away from the start of a sentence."""
    found = [w for s in sentences(text) for w in s.split()[1:] if not w.islower()]
    return set(terms(" ".join(found)))


def frames(questions: Sequence[str]) -> list[set[str]]:
    """For each wording, the terms that an answer would only be repeating, such as "band".

    They are its own, and those common among the wordings. Options that any of them offers, as in
    "tea, coffee or milk", are answers and so are left out.
    """
    own = {question: set(terms(question)) for question in questions}
    seen = Counter(term for each in own.values() for term in each)
    common = {term for term, times in seen.items() if times >= max(len(own) / 8, 2)}
    offered = [" ".join(pair) for question in own for pair in _OPTIONS.findall(question)]
    options = set(terms(" ".join(offered)))
    return [(own[question] | common) - options for question in questions]


def _digits(match: re.Match[str]) -> str:
    if not match[0]:
        return ""
    hundreds, tens, units = (NUMBERS.get(word, 0) for word in match.groups())
    return f" {100 * hundreds + tens + units} "


def _stem(word: str) -> str:
    if word[0].isdigit():
        return word.replace(",", "")
    stem = re.sub(r"(?<=\w{3})(?:ing|ed|(?<!s)s)$", "", re.sub(r"(?<=\w\w)ies$", "y", word))
    return re.sub(r"(?<=\w{2})(\w)\1$", r"\1", re.sub(r"(?<=\w{3})e$", "", stem))


def stands_alone(question: str) -> bool:
    """False for "And you?" or "Who directed it?", which mean something else in each chat."""
    if len(sentences(question)) > 1 or "," in question:
        return bool(terms(question))
    return not (
        _FOLLOWS_UP.match(question) or (_POINTS.search(question) and len(terms(question)) < 3)
    )
