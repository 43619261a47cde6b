"""A run's grades beside people's labels."""

from collections import Counter
from typing import Any

from django.db.models import F

from analysis.estimate import Estimate, Source
from models_app.graders.answered import TONES
from models_app.judges.site.labels import MOST_LABELS, correct_in, labelled_items
from models_app.models import Run

NO_LABELS = "no graded item has people’s label yet"
_EXAMPLES = 10


def against_people(run: Run) -> dict[str, Any]:
    """Kept with the run until the study's labels change."""
    fingerprint = run.study.fingerprint()
    kept: dict[str, Any] = run.results.get("against_people", {})
    if kept.get("fingerprint") != fingerprint:
        kept = run.results["against_people"] = _compare(run) | {"fingerprint": fingerprint}
        unchanged = Run.objects.filter(pk=run.pk, results__graded=run.results["graded"])
        unchanged.update(results=run.results)
    return {name: value for name, value in kept.items() if name != "fingerprint"}


def _compare(run: Run) -> dict[str, Any]:
    graded = labelled_items(run.study).filter(predictions__run=run)
    rows = graded.annotate(said=F("predictions__values")).values_list(
        "pk", "cluster", "label", "said"
    )
    correctness, tones, misses = [], [], []
    for pk, cluster, label, said in rows[:MOST_LABELS].iterator(200):
        if not label:
            continue
        if (correct := correct_in(label)) is not None and said["p_correct"] is not None:
            correctness.append((correct, said["predicted_correct"], cluster))
            if (miss := abs(correct - said["p_correct"])) > 0.5:
                misses.append((miss, pk))
        if label.get("confidence"):
            tones.append((label["confidence"], said["predicted_confidence"], cluster))
    source: Source = "simulated" if run.study.simulated else "people"
    worst = sorted(misses, reverse=True)[:_EXAMPLES]
    return {
        "correctness": _axis(correctness, [True, False], source),
        "confidence": _axis(tones, list(reversed(TONES)), source),
        "largest_misses": [pk for _, pk in worst],
    }


def _axis(rows: list[tuple[Any, Any, str]], classes: list[Any], source: Source) -> dict[str, Any]:
    """Precision and recall are those of the first class. `counts[i][j]`: people i, grader j."""

    def agreement(some: list[tuple[Any, Any, str]], empty: str) -> dict[str, Any]:
        if not some:
            return Estimate.undefined(empty if rows else NO_LABELS).as_json()
        from analysis.rates import rate

        agreed = [people == grader for people, grader, _ in some]
        return rate(agreed, [cluster for *_, cluster in some], source=source).as_json()

    counts = Counter(row[:2] for row in rows)
    return {
        "agreement": agreement(rows, NO_LABELS),
        "precision": agreement([r for r in rows if r[1] == classes[0]], "the grader never said so"),
        "recall": agreement([r for r in rows if r[0] == classes[0]], "people never said so"),
        "classes": classes,
        "counts": [[counts[people, grader] for grader in classes] for people in classes],
    }
