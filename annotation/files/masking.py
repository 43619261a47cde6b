"""Masks e-mail addresses and phone numbers.

A number counts as a phone number only in a shape that years, dates, sums and ISBNs do not
have, because those are the very answers that bots are judged on.
"""

import hashlib
import re
from typing import Any

_EMAIL = re.compile(r"(?<![\w.%+-])[\w.%+'-]{1,64}@(?:[\w-]{1,63}\.){1,8}[^\W\d_]{2,24}")
_PHONE = re.compile(
    r"""(?<![\w+/-])(?<!\d[.,])(?:
        \+[1-9](?:[ .()-]{0,2}\d){7,14}                             # +44 (0)20 7946 0958
      | (?:1[ .-]?)?(?:\([2-9]\d\d\)[ ]?|[2-9]\d\d[ .-])\d{3}[ .-]\d{4}   # (415) 555-0132
      | 0\d(?:\.\d\d){4}                                            # 06.12.34.56.78
      | \(?0(?!\d[/-]\d\d[/-]\d\d(?:\d\d)?[ ])[1-9](?:[ )/-]{0,2}\d){7,10}  # 020 7946 0958
    )(?![\w-]|[.,]\d)""",
    re.VERBOSE,
)


def mask(value: Any) -> Any:
    """The value with [email] and [phone] in place of them, in every text that it holds."""
    if isinstance(value, str):
        return _PHONE.sub("[phone]", _EMAIL.sub("[email]", value) if "@" in value else value)
    if isinstance(value, list):
        return [mask(member) for member in value]
    if isinstance(value, dict):
        return {key: mask(member) for key, member in value.items()}
    return value


def mask_name(name: str) -> str:
    """An id or an annotator's name without its e-mail address, still distinct from the others."""
    return _EMAIL.sub(lambda m: "masked-" + hashlib.sha256(m[0].encode()).hexdigest()[:10], name)
