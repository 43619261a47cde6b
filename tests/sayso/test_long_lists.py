"""A query may hold a list of any length, on SQLite too."""

import sqlite3

import pytest
from django.db import connection

from annotation.actions.votes import NewVote, add_votes
from annotation.models import Item
from tests.factories import RIGHT, api_client, make_study, make_user

pytestmark = pytest.mark.django_db


@pytest.fixture
def usual_limit():
    """Debian builds SQLite with room for more parameters than most have."""
    if connection.vendor != "sqlite":
        yield
        return
    connection.ensure_connection()
    before = connection.connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, 32_766)
    yield
    connection.connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, before)


def test_a_page_of_items_with_two_thousand_annotators():
    study = make_study(items=500)
    ids = study.items.values_list("pk", flat=True)
    add_votes(study, [NewVote(pk, f"w{pk}-{n}", RIGHT) for pk in ids for n in range(4)])
    reply = api_client(make_user(study=study)).get("/api/v1/studies/s/items?page_size=500")
    names = {vote["annotator"] for item in reply.json()["results"] for vote in item["votes"]}
    assert len(names) == 2000


def test_lists_longer_than_sqlite_has_parameters(usual_limit):
    study = make_study(items=3)
    first, second, third = study.items.order_by("pk")
    ids = [first.pk, None, *range(third.pk + 1, third.pk + 40_000)]
    keys = [second.key, '"é\\', *map(str, range(40_000))]
    assert list(Item.objects.filter(pk__in=ids)) == [first]
    assert list(Item.objects.exclude(pk__in=ids).exclude(key__in=keys)) == [third]
    assert Item.objects.filter(study__in=[study, *range(study.pk + 1, 40_000)]).count() == 3
