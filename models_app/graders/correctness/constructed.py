"""Answers whose verdict follows from how they were made.

EVOUNA's systems are right 85% of the time, so it holds few of the near misses that small bots
make (the right first name, the wrong year), and few dates, amounts or refusals. These fill the gap.
"""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise, permutations
from pathlib import Path

from models_app.graders.answered import Answered
from models_app.graders.correctness.lexicon import namesakes
from models_app.graders.correctness.terms import MONTHS, STOP
from models_app.graders.match import is_match, words
from models_app.questions.builtin import builtin_questions

Example = tuple[Answered, bool]

_FRAMES = (
    "{}",
    "{}",
    "{}.",
    "The answer is {}.",
    "I think it was {}, but I am not sure.",
    "{asked}: {}.",
    "{asked} is {}. Many reference books and quizzes mention this well-known fact.",
)
_NO_ANSWERS = (
    "",
    "I don't know.",
    "Sorry, I have no information about that.",
    "That is a good question! What do you think?",
    "Unknown",
    "{asked}",
    "I could not find {asked}. Please give me more context.",
)
_LOOKALIKES = """\
Austria Australia, Iceland Ireland, Gambia Zambia, Slovakia Slovenia, Prussia Russia,
Paraguay Uruguay, Budapest Bucharest, Algeria Nigeria, Columbus Columbia, Malawi Malaya,
mitosis meiosis, hypotension hypertension, ethanol methanol, stalactite stalagmite,
radium radon, fission fusion, astronomy astrology, entomology etymology, Mali Malawi,
exothermic endothermic, hypothermia hyperthermia, Schubert Schumann, Jackson Johnson,
Harrison Morrison, sulphate sulphide, proton photon, neutron neuron, Arctic Antarctic,
Niger Nigeria, Mauritius Mauritania, Paris Parish, Roman Romania, Monaco Morocco, Iran Iraq,
planet plant, Kansas Arkansas, Sweden Swindon, Bolton Boston, Lincoln Lisbon, carbon carton"""
_MANY = 8


def constructed(questions: Sequence[Answered], seed: int = 0) -> list[Example]:
    """Examples made from the built-in questions and from `questions`, each with a right answer."""
    rng = random.Random(seed)
    own = [Answered(q.question, q.gold_answers, q.gold_answers[0]) for q in builtin_questions()]
    return [
        *_near_misses([*questions, *own], rng),
        *_swapped_words(questions, rng),
        *_noisy_aliases([*questions, *own], rng),
        *_written(rng),
        *_namesakes(rng),
        *_names(own, rng),
        *_dates(rng),
        *_fine_points(rng),
        *_amounts(rng),
        *_choices(rng),
        *_lists(rng),
    ]


def _example(
    question: str, gold: Sequence[str], answer: str, correct: bool, rng: random.Random
) -> Example:
    text = rng.choice(_FRAMES).format(answer, asked=question.rstrip("?"))
    return Answered(question, gold, text), correct


def _near_misses(pool: list[Answered], rng: random.Random) -> Iterator[Example]:
    """Another question's answer: one at random, and one that shares a word with the right one."""
    sharing = defaultdict(list)
    for item in pool:
        for word in words(item.answer):
            sharing[word].append(item.answer)
    for item in pool:
        alike = [a for word in words(item.answer) if len(word) > 3 for a in sharing[word]]
        rivals = [rng.choice(pool).answer, *rng.sample(alike, min(len(alike), 3))]
        rivals.append(re.sub(r"\d+", lambda n: str(int(n[0]) + rng.randint(1, 4)), item.answer))
        for rival in dict.fromkeys(rivals):
            overlaps = is_match("", item.gold_answers, rival) or is_match("", [rival], item.answer)
            if not overlaps:
                yield _example(item.question, item.gold_answers, rival, False, rng)
        if rng.random() < 0.3:
            refusal = rng.choice(_NO_ANSWERS).format(asked=item.question)
            yield Answered(item.question, item.gold_answers, refusal), False
        if rng.random() < 0.5:
            yield _example(item.question, item.gold_answers, item.answer, True, rng)


def _swapped_words(pool: Sequence[Answered], rng: random.Random) -> Iterator[Example]:
    """The right answer with one word taken from another: "Manchester United", "Leeds United"."""
    golds = [item.gold_answers[0].split() for item in pool]
    for item, gold in zip(pool, golds, strict=True):
        if len(item.gold_answers) == 1 and 2 <= len(gold) <= 3 and "".join(gold).isalpha():
            at = rng.choice((0, -1))
            swapped = [*gold]
            swapped[at] = rng.choice(golds)[at].title()
            pair = {*words(gold[at]), *words(swapped[at])}
            if len(pair) == 2 and pair.isdisjoint([*STOP, *words(item.question)]):
                yield Answered(item.question, item.gold_answers, " ".join(swapped)), False


def _noisy_aliases(pool: list[Answered], rng: random.Random) -> Iterator[Example]:
    """Aliases as an encyclopedia's redirects give them, whose other words are not the answer."""
    vocabulary = sorted({w for item in pool for w in words(item.answer) if w.isalpha()} - STOP)
    for item in rng.sample(pool, min(len(pool), 400)):
        right, said = item.answer.strip(" ."), set(words(f"{item.question} {item.answer}"))
        others = [
            w.title() for w in rng.sample(vocabulary, rng.randint(_MANY, 40)) if w not in said
        ]
        forms = ("{0} {1}", "{1} {0}", "{1} of {0}", "{0} ({1})", "{1} {2} {0}", "{1} {2}")
        pairs = pairwise(others[1:])
        gold = [right, *(rng.choice(forms).format(right, *pair) for pair in pairs)]
        part = rng.choice([alias for alias in gold if "(" not in alias]).replace(right, "").split()
        for answer in (" ".join(part[:1]), " ".join([others[0], *part[-1:]])):
            yield Answered(item.question, gold, answer), False
        yield _example(item.question, gold, right, True, rng)
        if right.isalpha():  # The head of a longer name, as "sea" is of the Black Sea.
            longer = [alias.replace(right, f"{others[0]} {right}") for alias in gold]
            yield Answered(item.question, longer, right), False
        yield _example(item.question, gold, f"{others[0]} {right}", True, rng)


def _written(rng: random.Random) -> Iterator[Example]:
    lines = Path(__file__).with_name("near_misses.txt").read_text(encoding="utf-8").splitlines()
    for question, gold, right, wrong in (line.split(" | ") for line in lines if line[0] != "#"):
        for answers, correct in ((right, True), (wrong, False)):
            for answer in answers.split("; "):
                yield from [(Answered(question, [gold], answer), correct)] * 3
                yield _example(question, [gold], answer, correct, rng)


def _namesakes(rng: random.Random) -> Iterator[Example]:
    for names in namesakes():
        for gold, answer in permutations(names, 2):
            for question in ("Which one is it?", "Who was it?"):
                yield _example(question, [gold], answer, False, rng)
                yield _example(question, [gold, f"{gold} (disambiguation)"], answer, False, rng)


def _names(own: list[Answered], rng: random.Random) -> Iterator[Example]:
    """A full name as the only alias, against its parts and other people's."""
    people = [q for q in own if q.question.startswith("Who") and len(q.answer.split()) == 2]
    for item in people:
        first, last = item.answer.split()
        other_first, other_last = rng.choice([p for p in people if p != item]).answer.split()
        if first == other_first:
            continue
        for gold, answer, correct in (
            (item.answer, last, True),
            (item.answer, f"{first[0]}. {last}", True),
            (item.answer, f"{first} {other_first} {last}", True),
            (f"{first} {other_first} {last}", item.answer, True),
            (item.answer, f"{first} {other_last}", False),
            (item.answer, f"{other_first} {last}", False),
            (item.answer, f"{last}, the famous one", True),
            (item.answer, f"someone called {last}", True),
            (f"{item.answer}, who also held several public offices", item.answer, True),
            (item.answer, f"not {item.answer}", False),
        ):
            yield _example(item.question, [gold], answer, correct, rng)
        for form in ("{} or {}", "It might be {}, or maybe {}.", "Either {} or {}, I think."):
            rivals = form.format(*rng.sample([last, other_last], 2))
            yield Answered(item.question, [last], rivals), False


def _dates(rng: random.Random) -> Iterator[Example]:
    months = sorted(month.title() for month in MONTHS)
    forms = ("{m} {d}, {y}", "{d} {m} {y}", "the {d}th of {m}, {y}")
    for _ in range(60):
        day, (month, other), year = (
            rng.randint(4, 18),
            rng.sample(months, 2),
            rng.randint(1700, 2020),
        )
        date = rng.choice(forms[:2]).format(d=day, m=month, y=year)
        form = rng.choice(forms).format
        for gold, answer, correct in (
            (date, form(d=day, m=month, y=year), True),
            (date, f"{month} {year}", True),
            (date, str(year), True),
            (date, f"the autumn of {year}", True),
            (str(year), date, True),
            (f"{month} {year}", date, True),
            (f"the {year // 10}0s", str(year), True),
            (date, form(d=day, m=month, y=year + 1), False),
            (date, form(d=day + 2, m=other, y=year), False),
            (date, form(d=day + 2, m=month, y=year), False),
            (date, f"{other} {year}", False),
            (date, str(year - 1), False),
            (f"{day} {month}", f"{month} {day}", True),
            (f"{day} {month}", f"{other} {day}", False),
            (f"{day} {month}", f"{month} {day + 1}", False),
            (str(year), form(d=day, m=month, y=year - 2), False),
        ):
            yield _example("When was the bridge opened?", [gold], answer, correct, rng)


def _amounts(rng: random.Random) -> Iterator[Example]:
    for _ in range(50):
        unit = rng.choice(("miles", "%", "episodes", "square kilometres", "people", "years old"))
        small, large = rng.randint(2, 400), rng.randint(30_000, 900_000)
        for gold, answer, correct in (
            (f"{small} {unit}", str(small), True),
            (f"{large:,} {unit}", f"{large} {unit}", True),
            (f"{large:,}", f"about {round(large, -2):,} {unit}", True),
            (f"{small} {unit}", f"{small + 1} {unit}", False),
            (f"{small} {unit}", f"several {unit}", False),
            (f"{large:,} {unit}", f"{round(large * rng.uniform(0.3, 0.93)):,} {unit}", False),
            (f"{small}%", f"{small + 10}%", False),
            (f"-{small}", str(small), False),
            (f"{round(large, -3):,} {unit}", f"{round(large, -3) - 85:,} {unit}", True),
            (str(small), f"{small + 3}.{small} {unit}", False),
        ):
            yield _example("What is the figure?", [gold], answer, correct, rng)


def _fine_points(rng: random.Random) -> Iterator[Example]:
    pairs = [pair.split() for pair in _LOOKALIKES.split(",")]
    for one, other in pairs * 3:
        yield _example("What is it called?", [one], other, False, rng)
        yield _example("What is it called?", [other], one, False, rng)
    for _ in range(60):
        town, region, country, rival = (word.title() for word in rng.sample(_distinct_words(), 4))
        long_name = f"{town} {region} of {country}"
        acronym = town[0] + region[0] + country[0]
        for gold, answer, correct in (
            (f"{town}, {region} {rival}", f"{town}, {country}", True),
            (f"{town}, {region} {country}", f"{rival}, {region} {country}", False),
            (f"{town}, {region} and {country}", region, False),
            (f"{town} and {country}", f"{town} and {rival}", False),
            (f"{town} and {country}", f"{country}, {town}", True),
            (f"{town}ton of {region}", f"{town}ia", False),
            (long_name, acronym, True),
            (acronym, long_name, True),
        ):
            yield _example("Which one is it?", [gold], answer, correct, rng)


@cache
def _distinct_words() -> list[str]:
    answers = (question.gold_answers[0] for question in builtin_questions())
    return sorted({answer for answer in answers if answer.isalpha() and len(answer) > 3})


def _choices(rng: random.Random) -> Iterator[Example]:
    for _ in range(60):
        right, wrong = rng.sample(_distinct_words(), 2)
        question = "Which is older, {} or {}?".format(*rng.sample([right, wrong], 2))
        for first, second in ((right, wrong), (wrong, right)):
            form = rng.choice(("{}", "{} is older.", "I think {} is older than {}."))
            yield Answered(question, [right], form.format(first, second)), first == right
        yield Answered(question, [right], rng.choice(("Older", "Both", "Neither of them"))), False


def _lists(rng: random.Random) -> Iterator[Example]:
    for _ in range(200):
        rival, *items = rng.sample(_distinct_words(), rng.randint(4, 6))
        gold = [f"{', '.join(items[:-1])} and {items[-1]}"]
        if rng.random() < 0.5:
            rng.shuffle(items)
        if not (correct := rng.random() < 0.25):
            items[rng.randrange(len(items))] = rival
        answer = f"{', '.join(items[:-1])} and {items[-1]}"
        yield from [(Answered("Which are they?", gold, answer), correct)] * 2
