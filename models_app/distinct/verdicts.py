"""The counter as a judge of the distinct task."""

from models_app.distinct.sets import Count
from models_app.judges.protocol import Verdict

ALONE = "One answer alone is neither consistent nor inconsistent."


def is_several(count: float) -> bool:
    """Whether a count is more than one. The published method's is a mean over its runs."""
    return count >= 1.5


def verdict_of(count: Count) -> Verdict:
    if len(count.clusters) < 2:
        return Verdict(None, reason=ALONE, details=count.as_json())
    return Verdict({"clusters": count.clusters, "count": count.distinct}, details=count.as_json())
