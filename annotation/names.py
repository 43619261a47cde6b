"""When two names, such as a crowd platform's worker ids, stand for one person."""

import unicodedata

from django.db.models import Q

from annotation.models import Annotator, Study


def fold(name: str) -> str:
    """What is left of a name without its case and its spaces."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def name_digest(study: Study, name: str) -> str:
    return study.digest(fold(name))


def goes_by(annotator: Annotator, name: str) -> bool:
    known = _digests(annotator.study, name)
    return fold(annotator.name) == fold(name) or annotator.name_digest in known


def is_taken(study: Study, name: str) -> bool:
    """Whether somebody in the study goes by this name, or did until it was erased."""
    if study.annotators.filter(Q(name=name) | Q(name_digest__in=_digests(study, name))).exists():
        return True
    # Whoever came by a shared link has a digest, so a crowd does not lengthen this list.
    others = study.annotators.filter(name_digest="").values_list("name", flat=True)
    return fold(name) in map(fold, others)


def _digests(study: Study, name: str) -> set[str]:
    """Release 0.1 kept the digest of an erased name as it was spelt: try the usual ways."""
    spellings = (str, str.lower, str.upper, str.title)
    return {study.digest(spell(one)) for one in (name, fold(name)) for spell in spellings}
