"""A study's menu. Each app adds its pages to the entries, in a module named `menu.py`."""

from dataclasses import dataclass
from functools import cache

from django.urls import reverse
from django.utils.module_loading import autodiscover_modules

from annotation.models import Study

ENTRIES = (
    *("Overview", "Items", "Bots", "Judges", "Guidelines and test"),
    *("Annotators", "Crowd and pay", "Quality", "Report", "Manage"),
)
"""In the order of the work."""


@dataclass(frozen=True)
class Page:
    entry: str
    place: int
    """Among the entry's tabs. The entry leads to the first that the reader may see."""
    name: str
    """Of its address, which takes the study's slug."""
    title: str
    owners_only: bool = False
    task: str | None = None
    """The one task whose studies have it."""


@dataclass(frozen=True)
class Tab:
    title: str
    url: str
    current: bool


@dataclass(frozen=True)
class Entry:
    title: str
    tabs: list[Tab]

    @property
    def current(self) -> bool:
        return any(tab.current for tab in self.tabs)


_pages: list[Page] = []


def register(*pages: Page) -> None:
    _pages.extend(pages)


def menu_of(study: Study, owner: bool, path: str) -> list[Entry]:
    """The page at `path` belongs to the tab with the longest address that starts it."""
    urls = {
        page: reverse(page.name, args=[study.slug])
        for page in _registered()
        if (owner or not page.owners_only) and page.task in (None, study.task)
    }
    current = max(filter(path.startswith, urls.values()), key=len, default="")
    tabs: dict[str, list[Tab]] = {}
    for page, url in urls.items():
        tabs.setdefault(page.entry, []).append(Tab(page.title, url, url == current))
    return [Entry(title, own) for title, own in tabs.items()]


@cache
def _registered() -> list[Page]:
    autodiscover_modules("menu")
    return sorted(_pages, key=lambda page: (ENTRIES.index(page.entry), page.place))
