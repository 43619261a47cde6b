"""python -m benchmarks.coverage halfway [RUNS]"""

import sys
from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean
from typing import Any

from django.db import transaction

from analysis.estimate import Estimate
from annotation.files.console import print_json
from benchmarks.scratch import scratch_site


def summary(found: Iterable[tuple[Estimate, float]]) -> dict[str, Any]:
    """Of the figures that were given: the others said why there is none."""
    ends = [
        (e.low, e.high, truth) for e, truth in found if e.low is not None and e.high is not None
    ]
    if not ends:
        return {"given": 0}
    return {
        "given": len(ends),
        "coverage": round(fmean(low <= truth <= high for low, high, truth in ends), 3),
        "width": round(fmean(high - low for low, high, _ in ends), 3),
    }


def halfway(runs: int) -> None:
    from benchmarks.coverage.halfway import STORIES

    for story in STORIES:
        found = defaultdict(list)
        for seed in range(runs):
            with transaction.atomic():
                for look, trial in enumerate(story(seed), 1):
                    for name, figure, truth in trial.figures():
                        found[f"{name}, look {look}"].append((figure, truth))
                transaction.set_rollback(True)
        print_json({story.__name__: {name: summary(own) for name, own in sorted(found.items())}})


if __name__ == "__main__":
    with scratch_site():
        halfway(int(sys.argv[2]) if sys.argv[2:] else 200)
