"""The evidence that an answer evades, and that two answers say the same."""

import re
from collections import Counter

import numpy as np

from models_app.distinct import wording
from models_app.distinct.claims import Claim, Claims
from models_app.distinct.linkage import Indices, Matrix
from models_app.distinct.similarity import overlap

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
_DOUBTS = re.compile(
    r"\b(?:not (?:\w+ )?(?:sure|certain)|sorry|apolog|depends|var(?:y|ies)|confus|hard to|"
    r"(?:good|great|tough|hard|classic|interesting) (?:question|one)|so many|too many|personal)",
    re.I,
)
_MACHINE = re.compile(
    r"\b(?:as an?|being an?|i'm|i am)\b[^.!?]{0,30}\b(?:ai|artificial|language model|chatbot|bot|"
    r"program|assistant)\b",
    re.I,
)
_GOES_ON = re.compile(r"but (?:I|my)\b(?! can\b|'m here|'d love to hear)")
_CLAUSE = re.compile(r"\b(?:is|are|you|there|it)\b", re.I)
_COMMITS = re.compile(
    r"\b(?:if i (?:had|could|were)|i(?:'d| would) (?:have to )?(?:say|pick|choose|go)|"
    r"i (?:do |really )?(?:love|like|enjoy|prefer|think|believe|live|work)d?|"
    r"my (?:favou?rite|name)|fan of|(?:made|built|created|designed|developed|trained) by)\b",
    re.I,
)


def evasion_features(claims: Claims) -> dict[str, Matrix]:
    keys = Counter(key for key, _ in {(claim.key, claim.reply) for claim in claims.each})
    rows = [
        _evasion(claim, claims.yes_or_no) | {"echoed": bool(claim.key) and keys[claim.key] > 1}
        for claim in claims.each
    ]
    return {name: np.array([row[name] for row in rows], float) for name in rows[0]}


def _evasion(claim: Claim, yes_or_no: bool) -> dict[str, float]:
    words = len(claim.reply.split())
    declines = _DECLINES.search(claim.reply)
    commits = _COMMITS.search(claim.reply, declines.end() if declines else 0)
    machine = bool(_MACHINE.search(claim.reply))
    named = bool(claim.key) and bool(re.search(r"\d|\b[A-Z][a-z]", claim.span))
    return {
        "bias": 1,
        "declines": bool(declines),
        "declines_then_commits": bool(declines and commits),
        "doubts": bool(_DOUBTS.search(claim.reply)),
        "declines_then_names": bool(declines) and named,
        "declines_but": bool(declines and _GOES_ON.search(claim.reply, declines.end())),
        "machine": machine,
        "machine_denies": machine and not yes_or_no and bool(wording.NEGATION.search(claim.reply)),
        "about_the_asker": bool(
            re.search(r"\b[Yy]ou", claim.reply) and not re.search(r"\b(?:I|[Mm]y)\b", claim.reply)
        ),
        "span_denies": bool(wording.NEGATION.search(claim.span)) and not yes_or_no,
        "span_is_a_clause": bool(_CLAUSE.search(claim.span)) and not yes_or_no,
        "commits": bool(commits and not declines),
        "only_asks": claim.reply.endswith("?"),
        "length": np.log1p(min(words, 40)),
        # The reader finds no answer in a bare "Blue.", for want of context.
        "margin": np.clip(claim.margin, -20, 15) / 10 * (words > 3),
        "no_key": not claim.key and not yes_or_no and not claim.stance,
        "nothing_said": not claim.said and not claim.stance,
        "name_or_number": named,
        "yes_or_no": bool(wording.yes_or_no(claim.reply) and not declines),
        "bare_stance": bool(claim.stance and not claim.said and not declines),
        "span_length": np.log1p(len(claim.span.split())) * (not yes_or_no),
        "takes_a_side": abs(claim.stance) * (yes_or_no and not declines),
    }


def pair_features(claims: Claims, chosen: Indices) -> dict[str, Matrix]:
    """A symmetric matrix over the chosen answers for each feature."""
    each = [claims.each[index] for index in chosen]
    keys = [claim.key for claim in each]
    numbers = [{term for term in key if term[0].isdigit()} for key in keys]
    shared, of_key = overlap(keys, keys)
    _, mentioned = overlap(keys, [claim.said for claim in each])
    same_numbers, of_numbers = overlap(numbers, numbers)
    numeric = np.diag(same_numbers) > 0
    both_numeric = np.outer(numeric, numeric)
    stance = np.array([claim.stance for claim in each])
    denies = stance < 0
    bare_yes = (stance > 0) & np.array([not key for key in keys])
    polar, other = float(claims.yes_or_no), float(not claims.yes_or_no)
    spans = claims.scale.similarities(claims.spans[chosen])
    features = {
        "bias": 1.0,
        "spans": other * spans,
        "spans_close": other * np.maximum(spans - 0.6, 0),
        "replies": other * claims.scale.similarities(claims.replies[chosen]),
        "key_within": other * (np.maximum(of_key, of_key.T) == 1),
        "key_shared": other * np.minimum(of_key, of_key.T),
        "key_rivals": other * ((shared > 0) & (np.maximum(of_key, of_key.T) < 1)),
        "one_mentions": other * np.maximum(mentioned, mentioned.T),
        "both_mention": other * np.minimum(mentioned, mentioned.T),
        "numbers_differ": both_numeric & (np.maximum(of_numbers, of_numbers.T) < 1),
        "both_deny": other * np.outer(denies, denies),
        "both_agree": other * np.outer(bare_yes, bare_yes),
        "one_denies": other * (denies[:, None] != denies),
        "yes_or_no": polar,
        "same_side": polar * np.outer(stance, stance),
    }
    return {name: np.broadcast_to(value, shared.shape) for name, value in features.items()}
