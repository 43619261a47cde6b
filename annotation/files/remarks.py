"""What reading a file left out or left empty, counted as it goes and said at the end."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from analysis.words import counted
from annotation.files.names import list_names
from annotation.files.rows import quote
from annotation.tasks.base import Task


@dataclass
class Remarks:
    counts: Counter[tuple[str, str]] = field(default_factory=Counter)
    items: int = 0
    filled: Counter[str] = field(default_factory=Counter)
    """How many items have each field."""
    kept: dict[str, None] = field(default_factory=dict)
    unread: dict[str, None] = field(default_factory=dict)

    def count(self, sentence: str, noun: str, times: int = 1) -> None:
        """`sentence` has {} where the number and its noun go."""
        if times:
            self.counts[sentence, noun] += times

    def too_long(self, column: str) -> None:
        self.count(f"Left out {{}} of the column {quote(column)}, as too long to keep.", "cell")

    def item(self, fields: Iterable[str], other_columns: Iterable[str]) -> None:
        self.items += 1
        for name in fields:
            self.filled[name] += 1
        if len(self.kept) < 1000:
            self.kept.update(dict.fromkeys(other_columns))

    def losses(self) -> list[str]:
        """What every import says."""
        counts = self.counts.items()
        return [text.replace("{}", counted(n, noun), 1) for (text, noun), n in counts]

    def usage(self, task: Task) -> list[str]:
        """What the preview and a dry run add."""
        said = []
        if self.kept:
            said.append(f"Kept with the items, unseen by annotators: {list_names([*self.kept])}.")
        if self.unread:
            said.append(f"Not used: {list_names([*self.unread])}.")
        empty = [
            f"{f.name} ({counted(self.items - n, 'item')})" if n else f.name
            for f in task.fields
            if (n := self.filled[f.name]) < self.items
        ]
        return [*said, f"Left empty: {', '.join(empty)}."] if empty else said
