"""A study is whole or gone, never in between."""

from importlib import import_module

import pytest
from django.apps import apps
from django.db import IntegrityError, transaction
from django.test import Client

from analysis.errors import InputError
from annotation.actions.studies import find_study
from annotation.crowd.shared_links.actions import link_of, set_entrance
from annotation.models import Item, Study
from annotation.team import members, work
from jobs.actions import resume, start, stop_all
from jobs.models import Job
from tests.factories import Voter, api_client, make_study, make_user, signed_in_client

pytestmark = pytest.mark.django_db


@pytest.fixture
def study():
    return make_study(items=3, name="Spring run")


@pytest.fixture
def owner(study):
    return make_user(study=study, is_superuser=True)


def test_a_study_that_waits_for_deletion_is_gone_for_everyone(study, owner):
    voter, site = Voter(study), signed_in_client(owner)
    item = voter.ids()[0]
    links = [
        f"/join/{voter.annotator.token}",
        link_of(set_entrance(study, "open", owner), ""),
        members.invite(study, "owner", "", owner),
    ]
    work.start_deleting(study, "s", owner)

    assert site.post("/studies/s/settings/archive/", {"action": "restore"}).status_code == 404
    assert 'href="/studies/' not in site.get("/").text.replace('href="/studies/new/', "")
    assert api_client(owner).get("/api/v1/studies").json()["results"] == []
    assert api_client(owner).get("/api/v1/studies/s/items").status_code == 404
    assert voter.vote(item).status_code == 401
    assert [Client().get(link).status_code for link in links] == [404] * 3
    for slug in ("s", study.slug):
        with pytest.raises(InputError, match="There is no study"):
            find_study(slug)
    with pytest.raises(IntegrityError), transaction.atomic():
        Study.with_deleted.update(archived_at=None)


def test_its_short_name_is_free_at_once(study, owner, run_jobs):
    work.start_deleting(study, "s", owner)
    again = make_study(items=1)
    run_jobs()
    assert (Study.with_deleted.get(), Item.objects.count()) == (again, 1)


def test_a_deletion_cannot_be_cancelled_and_outlasts_a_restore(study, owner, run_jobs):
    job, site = work.start_deleting(study, "s", owner), signed_in_client(owner)
    page = site.post(f"/jobs/{job.pk}/", {"action": "cancel"}, follow=True).text
    assert "cannot be cancelled" in page and 'value="cancel"' not in page
    assert api_client(owner).post(f"/api/v1/jobs/{job.pk}/cancel").status_code == 400
    stop_all()
    run_jobs()
    assert not Study.with_deleted.exists()


def test_a_deletion_that_failed_shows_nothing_and_can_be_finished(
    study, owner, run_jobs, monkeypatch
):
    def fail(folder):
        raise InputError("The storage is away.")

    job = work.start_deleting(study, "s", owner)
    with monkeypatch.context() as away:
        away.setattr(work, "walk", fail)
        run_jobs()
    assert (Study.objects.count(), list(work.deletions_for(owner))) == (0, [job])
    resume(job)
    run_jobs()
    assert not (Study.with_deleted.exists() or work.deletions_for(owner))


def test_deletions_that_the_first_release_left_unfinished(study, owner, run_jobs):
    """One waits, one was cancelled half-way, and one waits for a study that was restored since."""
    stopped, restored = make_study("stopped", items=1), make_study("restored", items=1)
    for one in (study, stopped, restored):
        work.set_archived(one, one != restored, owner)
        start(work.delete, {"study": one.pk}, title=one.slug)
    Job.objects.filter(title="stopped").update(status="cancelled", attempts=1)
    import_module("annotation.migrations.0004_invitations_and_deletions").settle_deletions(
        apps, None
    )
    resume(Job.objects.get(title="stopped"))
    run_jobs()
    assert [item.study for item in Item.objects.order_by("pk")] == [stopped, restored]
    assert "some items and votes may be gone" in stopped.events.last().text
