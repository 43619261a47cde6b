"""The columns that a report can be broken down by, and the groups of items that each makes."""

from collections import Counter
from functools import cached_property

import numpy as np

from analysis.arrays import Ints, encode, sums
from analysis.errors import InputError
from annotation.files.names import list_names
from annotation.files.rows import as_text, quote
from models_app.models.runs import Run
from reports.study.data import StudyData

TOPIC = "predicted_topic"
MAX_GROUPS = 24
MAX_COLUMNS = 200
EMPTY, REST = "(empty)", "(all others)"


def require_column(asked: str, names: list[str]) -> None:
    if asked not in names:
        known = f"Use {list_names(names)}." if names else "They have no extra columns."
        raise InputError(f"The items have no column {quote(asked)}. {known}")


class Columns:
    def __init__(self, data: StudyData) -> None:
        self._data = data
        self._extra = data.item_column("extra")
        self._topics = Run.objects.judges(data.study, "topic").filter(kind="topics").first()

    @cached_property
    def names(self) -> list[str]:
        counts = Counter(name for extra in self._extra.distinct for name in extra or ())
        imported = [name for name, _ in counts.most_common(MAX_COLUMNS)]
        return list(dict.fromkeys([TOPIC] * bool(self._topics) + imported))

    def choose(self, asked: str) -> str:
        """The column asked for, or else the topic where there is one."""
        if asked:
            require_column(asked, self.names)
        asks_for_it = any(one.name == "topic" for one in self._data.study.task_type.questions)
        usual = () if asks_for_it else (TOPIC, "topic")
        return asked or next((name for name in usual if name in self.names), "")

    def groups(self, name: str) -> dict[str, Ints]:
        """The largest groups. A column of many different numbers is cut into fifths."""
        from_model = name == TOPIC and self._topics
        cells = self._data.predictions(self._topics, "values") if from_model else self._extra
        codes, values = encode([as_text(value).strip() or EMPTY for value in cells.values(name)])
        if numbers := _numbers(values):
            if len(values) > MAX_GROUPS:
                return _fifths(np.array(numbers)[codes])
            order = np.argsort(numbers)
        else:
            order = np.argsort(-sums(codes), kind="stable")
        groups = {
            values[code]: np.flatnonzero(codes == code) for code in order[:MAX_GROUPS].tolist()
        }
        if len(order) > MAX_GROUPS:
            groups[REST] = np.flatnonzero(np.isin(codes, order[MAX_GROUPS:]))
        return groups


def _numbers(values: list[str]) -> list[float]:
    try:
        return [np.nan if value == EMPTY else float(value) for value in values]
    except ValueError:
        return []


def _fifths(numbers: np.ndarray) -> dict[str, Ints]:
    finite = np.isfinite(numbers)
    fifth = np.where(
        finite, np.searchsorted(np.sort(numbers[finite]), numbers) * 5 // max(finite.sum(), 1), -1
    )
    groups = {}
    for rows in (np.flatnonzero(fifth == at) for at in range(5)):
        if len(rows):
            groups[f"{numbers[rows].min():.10g} to {numbers[rows].max():.10g}"] = rows
    return groups | ({} if finite.all() else {EMPTY: np.flatnonzero(~finite)})
