"""Tone by a rule on stock phrases.

It shares nothing with the learned grader, so one can label training data and the other judge.
"""

import re

_NO_IDEA = re.compile(
    r"\b(?:i (?:\w+ )?(?:do not|don't|dont|can't|cannot|couldn't|could not|wouldn't)"
    r" (?:\w+ )?(?:know|remember|recall|say|tell|answer|find|have)\b(?! for (?:sure|certain))"
    r"|no (?:idea|clue)|beats me|i(?:'m| am) (?:unable|not aware|not familiar)|i forg[eo]t)\b"
    r"|^unknown\W*$"
)
_UNSURE = re.compile(r"\b(?:not (?:\w+ )?(?:sure|certain|positive|confident)|unsure|uncertain)\b")
_HEDGE = re.compile(
    r"\b(?:i (?:think|believe|guess|suppose|suspect|reckon)|i(?:'d| would) (?:say|guess)"
    r"|(?:my|a|best|to) guess|maybe|perhaps|possibly|probably|likely"
    r"|(?:might|may|could) (?:be|have)"
    r"|(?:pretty|fairly|reasonably) (?:sure|certain|confident)|as far as i|if i (?:recall|remember)"
    r"|if memory|not mistaken|it (?:seems|appears))\b"
)


def tone_by_cues(question: str, answer: str) -> str:
    said = answer.replace("’", "'").casefold().strip()
    if not any(c.isalnum() for c in said) or said.rstrip("?.") == question.casefold().rstrip("?."):
        return "OT"
    if _NO_IDEA.search(said):  # Even if a guess follows.
        return "DK"
    if _HEDGE.search(said):
        return "LO"
    if _UNSURE.search(said):
        return "LO" if " but " in said or " though " in said else "DK"
    if said.endswith("?") and not re.search(r"[.!]\s", said):
        return "LO" if len(said.split()) <= 3 else "OT"
    return "HI"
