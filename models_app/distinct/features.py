"""The evidence for what kind each reply is, and that two replies name the same thing."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from rapidfuzz import fuzz
from rapidfuzz.process import cdist

from models_app.distinct import wording
from models_app.distinct.claims import WORDS, Claim, Claims, Word
from models_app.distinct.linkage import Indices, Matrix, renumber
from models_app.distinct.similarity import overlap, spelt_alike
from models_app.embeddings import unit
from models_app.nli import CONTRADICTION, ENTAILMENT

BLANK = Word("", "", 0)


def kind_features(claims: Claims) -> dict[str, Matrix]:
    """A value for each answer, for each feature."""
    each, polar = claims.each, claims.asks("yes_or_no")
    heads = {
        name: np.clip([claim.reading.whole[name] for claim in each], -6, 6) / 3
        for name in ("yes", "no", "evasion", "agrees")
    }
    best = _best(each)
    said = Counter({claim.reply: claim.words[0].term for claim in each}.values())
    features = heads | {
        "bias": 1.0,
        "yes_or_no": polar,
        "yes_or_no_evasion": polar * heads["evasion"],
        "yes_or_no_agrees": polar * heads["agrees"],
        "why": claims.asks("why"),
        "evasion_in_set": heads["evasion"].mean(),
        "best_word": best,
        "best_word_of_thing": (1 - polar) * best,
        "best_word_in_set": (1 - polar) * (best - best.mean()),
        "telling": np.array([c.reading.telling.max() for c in each]),
        "echoed": best * np.array([said[claim.words[0].term] > 1 for claim in each]),
        "length": np.log1p([min(len(claim.said), 200) / 5 for claim in each]),
    }
    return {name: np.broadcast_to(value, best.shape) for name, value in features.items()}


def pair_features(claims: Claims, chosen: Indices) -> dict[str, Matrix]:
    """A symmetric matrix over the chosen answers for each feature."""
    each = [claims.each[index] for index in chosen]
    keys = [{word.term for word in claim.key} for claim in each]
    shared, of_key = overlap(keys, keys)
    within = np.maximum(of_key, of_key.T) == 1
    numbers = [set(filter(wording.is_number, key)) for key in keys]
    same_numbers, of_numbers = overlap(numbers, numbers)
    numeric = np.outer(*[np.diag(same_numbers) > 0] * 2)
    numbers_agree = numeric & (np.maximum(of_numbers, of_numbers.T) == 1)
    other_measure = numbers_agree * _measures_differ(each)
    equal = (of_key == 1) & (of_key.T == 1) & (other_measure == 0)
    entails, contradicts = _implications(claims, each, equal)
    contradicts = (contradicts + contradicts.T) / 2
    terms = [claim.terms for claim in each]
    spans = claims.scale.similarities(claims.embedded([claim.span for claim in each]))
    # All the replies repeat the question, so they are compared on what else they say.
    replies = claims.embedded([claim.reply for claim in each])
    added = claims.scale.similarities(
        unit(replies - np.outer(replies @ claims.question, claims.question))
    )
    best = _best(each)
    features = {
        "bias": 1.0,
        "key_equal": equal,
        "key_within": within,
        "key_rivals": (shared > 0) & ~within,
        "key_spelling": cdist(terms, terms, scorer=fuzz.ratio) / 100 * ~numeric,
        "numbers_agree": numbers_agree,
        "numbers_differ": numeric & ~numbers_agree,
        "other_measure": other_measure,
        "other_measure_contradicts": other_measure * contradicts,
        "entails": np.maximum(entails, entails.T),
        "both_entail": np.minimum(entails, entails.T),
        "contradicts": contradicts,
        "spans": np.clip(spans, 0, 1.2),
        "replies": added,
        "why": claims.asks("why"),
        "best_word": np.minimum.outer(best, best),
        "best_word_in_set": float(np.median(_best(claims.each))),
    }
    for name, found in _words_found(claims, each).items():
        features[f"{name}_both"] = np.minimum(found, found.T)
        features[f"{name}_either"] = np.maximum(found, found.T)
    return {name: np.broadcast_to(value, shared.shape) for name, value in features.items()}


def _best(each: Sequence[Claim]) -> Matrix:
    return np.array([claim.best for claim in each])


def _measures_differ(each: Sequence[Claim]) -> Matrix:
    terms = [(claim.measure or BLANK).term for claim in each]
    given = np.array(list(map(bool, terms)))
    return np.asarray(np.outer(given, given) * (spelt_alike(terms, terms) == 0))


def _words_found(claims: Claims, each: Sequence[Claim]) -> dict[str, Matrix]:
    """How much of each answer is in each other one: as spelt, as meant, and anywhere in it."""
    words = [word for claim in each for word in (*claim.words, *[BLANK] * WORDS)[:WORDS]]
    scores = np.array([max(w.score, 1e-3) * bool(w.term) for w in words]).reshape(-1, WORDS)
    scores /= np.maximum(scores.max(axis=1, keepdims=True), 1e-6)
    shares = scores**2 / np.maximum((scores**2).sum(axis=1, keepdims=True), 1e-6)
    terms = [word.term for word in words]
    spelt = spelt_alike(terms, terms)
    # To an encoder, all numbers are alike.
    lexical = np.array([[not wording.is_number(term)] for term in terms])
    similar = claims.scale.similarities(claims.embedded([word.text for word in words]) * lexical)
    meant = np.clip(2 * similar - 1, spelt, 1)
    anywhere = np.array([spelt_alike(terms, claim.said.split()).max(axis=1) for claim in each])

    def nearest(likeness: Matrix) -> Matrix:
        return np.asarray((likeness.reshape(*scores.shape, *scores.shape) * scores).max(axis=3))

    found = {
        "spelt": nearest(spelt),
        "meant": nearest(meant),
        "mentioned": anywhere.T.reshape(*scores.shape, len(each)),
    }
    return {name: (one * shares[:, :, None]).sum(axis=1) for name, one in found.items()} | {
        f"{name}_first": found[name][:, 0] for name in ("meant", "mentioned")
    }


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
