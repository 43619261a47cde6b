"""The evidence for what kind each reply is, and that two replies name the same thing."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from models_app.distinct import wording
from models_app.distinct.claims import WORDS, Claim, Claims, Word
from models_app.distinct.linkage import Indices, Matrix, renumber
from models_app.distinct.similarity import overlap
from models_app.embeddings import unit
from models_app.nli import CONTRADICTION, ENTAILMENT

SURE = 0.8
"""A word's score says no more above this."""


def kind_features(claims: Claims) -> dict[str, Matrix]:
    """A value for each answer, for each feature."""
    each, asks = claims.each, claims.asks
    polar, other = float(asks.yes_or_no), float(not asks.yes_or_no)
    heads = {
        name: np.array([c.reading.whole[name] for c in each]) for name in each[0].reading.whole
    }
    best = _best(each)
    opening = np.array([wording.yes_or_no(claim.reply) for claim in each])
    declines, goes_on = np.array([wording.declines(claim.reply) for claim in each]).T
    said = Counter(term for key in {c.reply: c.key for c in each}.values() for term in key)
    features = heads | {
        "bias": 1.0,
        "yes_or_no": polar,
        "yes_or_no_evasion": polar * heads["evasion"],
        "yes_or_no_side": polar * heads["side"],
        "having": asks.having,
        "best_word": other * best,
        "best_word_in_set": other * (best - best.mean()),
        "opens_yes": opening > 0,
        "opens_no": opening < 0,
        "declines": declines,
        "declines_then_commits": goes_on,
        "nothing_said": np.array([not claim.said for claim in each]),
        "no_key": other * np.array([not claim.key for claim in each]),
        "name_or_number": other * np.array([_is_named(claim) for claim in each]),
        "echoed": other * np.array([any(said[term] > 1 for term in c.key) for c in each]),
        "length": np.log1p([min(len(claim.reply.split()), 40) for claim in each]),
    }
    return {name: np.broadcast_to(value, best.shape) for name, value in features.items()}


def pair_features(claims: Claims, chosen: Indices) -> dict[str, Matrix]:
    """A symmetric matrix over the chosen answers for each feature."""
    each = [claims.each[index] for index in chosen]
    keys = [claim.key for claim in each]
    shared, of_key = overlap(keys, keys)
    _, mentioned = overlap(keys, [claim.said for claim in each])
    numbers = [{term for term in key if term[0].isdigit()} for key in keys]
    same_numbers, of_numbers = overlap(numbers, numbers)
    numeric = np.diag(same_numbers) > 0
    equal, alike = _words_found(claims, each)
    entails, contradicts = _implications(claims, each, (of_key == 1) & (of_key.T == 1))
    # All the replies repeat the question, so they are compared on what else they say.
    replies = claims.embedded([claim.reply for claim in each])
    added = claims.scale.similarities(
        unit(replies - np.outer(replies @ claims.question, claims.question))
    )
    best = _best(each)
    features = {
        "bias": 1.0,
        "words_equal": np.minimum(equal, equal.T),
        "words_alike": np.minimum(alike, alike.T),
        "words_within": np.maximum(alike, alike.T),
        "key_within": np.maximum(of_key, of_key.T) == 1,
        "key_rivals": (shared > 0) & (np.maximum(of_key, of_key.T) < 1),
        "one_mentions": np.maximum(mentioned, mentioned.T),
        "numbers_differ": np.outer(numeric, numeric) & (np.maximum(of_numbers, of_numbers.T) < 1),
        "entails": np.maximum(entails, entails.T),
        "both_entail": np.minimum(entails, entails.T),
        "contradicts": (contradicts + contradicts.T) / 2,
        "replies": added,
        "why": float(claims.asks.why),
        "best_word": np.minimum.outer(best, best),
        "best_word_in_set": float(np.median(_best(claims.each))),
    }
    return {name: np.broadcast_to(value, shared.shape) for name, value in features.items()}


def _best(each: Sequence[Claim]) -> Matrix:
    return np.array([min(claim.best, SURE) for claim in each])


def _is_named(claim: Claim) -> bool:
    return bool(claim.key and re.search(r"\d|\b[A-Z][a-z]", claim.span))


def _words_found(claims: Claims, each: Sequence[Claim]) -> tuple[Matrix, Matrix]:
    """How much of each answer is in each other one: word for word, and allowing for likeness."""
    blank = Word("", frozenset(), 0)
    words = [word for claim in each for word in (*claim.words, *[blank] * WORDS)[:WORDS]]
    scores = np.array([word.score for word in words], np.float32).reshape(-1, WORDS)
    scores /= np.maximum(scores.max(axis=1, keepdims=True), 1e-6)
    shares = scores**2 / np.maximum((scores**2).sum(axis=1, keepdims=True), 1e-6)
    codes = np.array(renumber(word.terms for word in words))
    equal = codes[:, None] == codes
    # To an encoder, all numbers are alike.
    lexical = np.array([[not any(term[0].isdigit() for term in word.terms)] for word in words])
    similar = claims.scale.similarities(claims.embedded([word.text for word in words]) * lexical)

    def found(likeness: Matrix) -> Matrix:
        nearest = (likeness.reshape(*scores.shape, *scores.shape) * scores).max(axis=3)
        return np.asarray((nearest * shares[:, :, None]).sum(axis=1))

    return found(equal.astype(np.float32)), found(np.clip(2 * similar - 1, equal, 1))


def _implications(claims: Claims, each: Sequence[Claim], equal: Matrix) -> tuple[Matrix, Matrix]:
    """Spans that NLI never compared are too far apart to be the same."""
    codes = np.array(renumber(claim.span for claim in each))
    code = dict(zip((claim.span for claim in each), codes.tolist(), strict=True))
    entails, contradicts = np.eye(len(code)), 1 - np.eye(len(code))
    for (one, other), row in claims.implies.items():
        if one in code and other in code:
            at = code[one], code[other]
            entails[at], contradicts[at] = row[ENTAILMENT], row[CONTRADICTION]
    spread = np.ix_(codes, codes)
    return np.maximum(entails[spread], equal), np.where(equal, 0, contradicts[spread])
