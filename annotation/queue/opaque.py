"""The item ids that annotators see. A row's own id would tell which bot wrote an answer."""

import hashlib
import hmac

from annotation.models import Annotator, Study


def _keyed(study: Study, message: str) -> str:
    return hashlib.blake2b(message.encode(), key=study.secret.encode(), digest_size=6).hexdigest()


def opaque_id(study: Study, item_id: int) -> str:
    """A keyed tag of the id, then the id under a mask that the tag determines."""
    tag = _keyed(study, f"tag {item_id}")
    return f"{tag}{item_id ^ int(_keyed(study, f'mask {tag}'), 16):012x}"


def item_id_of(study: Study, opaque: str) -> int | None:
    if len(opaque) != 24 or opaque.strip("0123456789abcdef"):
        return None
    item_id = int(opaque[12:], 16) ^ int(_keyed(study, f"mask {opaque[:12]}"), 16)
    return item_id if hmac.compare_digest(opaque_id(study, item_id), opaque) else None


def shuffle_seed(annotator: Annotator, item_id: int) -> int:
    """Fixed for an item and annotator, so that a vote is unshuffled as its item was shuffled."""
    return int(_keyed(annotator.study, f"shuffle {annotator.pk} {item_id}"), 16)
