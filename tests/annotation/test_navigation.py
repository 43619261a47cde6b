import pytest

from annotation.navigation import ENTRIES, menu_of
from tests.factories import make_study, make_user, signed_in_client

pytestmark = pytest.mark.django_db


def test_a_page_marks_its_entry_and_its_tab():
    menu = menu_of(make_study(), True, "/studies/s/quality/checks/")
    assert [entry.title for entry in menu] == list(ENTRIES)
    marked = [(e.title, tab.title) for e in menu if e.current for tab in e.tabs if tab.current]
    assert marked == [("Quality", "Hidden checks")]


@pytest.mark.parametrize(("task", "role"), [("rubric", "researcher"), ("confidence", "owner")])
def test_every_tab_that_is_offered_opens(task, role):
    study = make_study(task=task)
    client = signed_in_client(make_user(study=study, role=role))
    urls = [tab.url for entry in menu_of(study, role == "owner", "") for tab in entry.tabs]
    assert {url: client.get(url).status_code for url in urls} == dict.fromkeys(urls, 200)
