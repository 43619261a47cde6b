"""The manual's links lead somewhere, and it names every command."""

import re
from pathlib import Path

import pytest

from sayso.cli import SECTIONS, command_files

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def anchors(page):
    headings = re.findall(r"^#+ (.+)$", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_reference_names_every_command():
    named = set(re.findall(r"`sayso ([a-z-]+)", (ROOT / "docs/commands.md").read_text()))
    assert named == {name for folder in SECTIONS for name in command_files(folder)}


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"\(docs/([\w-]+\.md)", (ROOT / "README.md").read_text()))
    assert listed == {page.name for page in ROOT.glob("docs/*.md")}
