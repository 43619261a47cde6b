import re
from importlib import import_module

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.test import Client
from django.utils import timezone

from annotation.models import Event, Invite, Item, Study, Vote
from tests.browsing import Page, form_on
from tests.factories import Voter, api_client, make_study, make_user, signed_in_client

pytestmark = pytest.mark.django_db
PASSWORD = "an uncommon phrase"
ACCOUNT = {"username": "bo", "password1": PASSWORD, "password2": PASSWORD}


@pytest.fixture
def study():
    return make_study(items=2, name="Spring run")


@pytest.fixture
def owner(study):
    return signed_in_client(make_user(study=study))


def link_in(reply):
    return re.search(r"<code>(http://testserver/join/\S+)</code>", reply.text)[1]


def test_an_invitation_makes_one_account_with_its_role(study, owner):
    link = link_in(owner.post("/studies/s/team/", {"role": "researcher"}))
    colleague = Client()
    assert colleague.post(link, ACCOUNT | {"password2": "other"}).status_code == 200
    assert colleague.post(link, ACCOUNT).url == "/studies/s/"
    assert [colleague.get(f"/studies/s/{page}/").status_code for page in ("items", "team")] == [
        200,
        403,
    ]
    assert Client().post(link, ACCOUNT | {"username": "cy"}).status_code == 404
    assert "<strong>bo</strong> joined as researcher" in owner.get("/studies/s/log/").text


def test_an_invitation_expires_and_never_lowers_a_role(study, owner):
    owner.post(link_in(owner.post("/studies/s/team/", {"role": "annotator"})))
    assert study.memberships.get().role == "owner"
    link = link_in(owner.post("/studies/s/team/", {"role": "owner"}))
    Invite.objects.update(expires_at=timezone.now())
    assert Client().post(link, ACCOUNT).status_code == 404
    assert User.objects.count() == 1


def test_the_last_owner_stays(study, owner):
    url = f"/studies/s/team/{study.memberships.get().pk}/"
    assert "needs an owner" in owner.post(url, {"role": "researcher"}, follow=True).text
    make_user("bo", study)
    owner.post(url, {"remove": ""})
    assert owner.get("/studies/s/").status_code == 404


def test_a_site_admins_link_resets_a_password_once(owner):
    asked = {"action": "reset", "account": "ada"}
    assert owner.post("/people/", asked).status_code == 403
    link = link_in(signed_in_client(make_user("root", is_superuser=True)).post("/people/", asked))
    browser = Client()
    browser.post(browser.get(link).url, {"new_password1": PASSWORD, "new_password2": PASSWORD})
    assert User.objects.get(username="ada").check_password(PASSWORD)
    assert owner.get("/").status_code == 302
    assert "This link has ended" in Client().get(link).text


def test_archiving_closes_a_study_and_can_be_undone(study, owner):
    owner.post("/studies/s/settings/archive/", {"action": "archive"})
    assert "is archived" in owner.post("/studies/s/status/", {"status": "open"}, follow=True).text
    owner.post("/studies/s/settings/archive/", {"action": "restore"})
    owner.post("/studies/s/status/", {"status": "open"})
    assert Study.objects.get().status == "open"


def test_deleting_asks_for_the_name_and_leaves_other_studies_whole(study, owner, run_jobs):
    for one in (study, make_study("other", items=1)):
        Voter(one).vote_on_all()
    stored = default_storage.save(f"studies/{study.pk}/uploads/a.csv", ContentFile(b"a"))
    owner.post("/studies/s/settings/archive/", {"action": "delete", "name": "Spring"})
    assert not run_jobs()
    owner.post("/studies/s/settings/archive/", {"action": "delete", "name": "Spring run"})
    assert [job.status for job in run_jobs()] == ["done"]
    assert (Study.objects.get().slug, Item.objects.count(), Vote.objects.count()) == ("other", 1, 1)
    assert not default_storage.exists(stored)
    assert Event.objects.filter(study=None, actor="ada", text__contains="deleted").exists()


def test_demoting_an_owner_ends_only_their_own_way_back_and_says_so(study, owner):
    bo = make_user("bo", study)
    for client, role, note in (
        (owner, "owner", "Cy"),
        (signed_in_client(bo), "owner", "Di"),
        (signed_in_client(bo), "researcher", "Ed"),
    ):
        client.post("/studies/s/team/", {"role": role, "note": note})
    url = f"/studies/s/team/{bo.memberships.get().pk}/"
    page = owner.post(url, {"role": "researcher"}, follow=True).text
    assert "1 invitation ended, since bo could use the link to come back: Di as owner." in page
    assert sorted(study.invites.values_list("note", flat=True)) == ["Cy", "Ed"]
    reply = api_client(User.objects.get(username="ada")).put(
        f"/api/v1/studies/s/members/{bo.memberships.get().pk}", {"role": "annotator"}, "json"
    )
    assert [one["note"] for one in reply.json()["ended_invitations"]] == ["Ed"]
    assert "ended the invitation of Ed as researcher" in owner.get("/studies/s/log/").text


def test_switching_an_account_off_ends_its_invitations(study, owner):
    owner.post("/studies/s/team/", {"role": "owner"})
    root = signed_in_client(make_user("root", is_superuser=True))
    root.post("/people/", {"action": "-active", "account": "ada"})
    assert not study.invites.exists()


def test_an_invitation_of_the_first_release_gets_its_maker_from_the_log(study, owner):
    for client in (owner, signed_in_client(make_user("bo", study))):
        client.post("/studies/s/team/", {"role": "owner"})
    Invite.objects.update(made_by=None)
    import_module("annotation.migrations.0004_invitations_and_deletions").name_makers(apps, None)
    assert [str(one.made_by) for one in Invite.objects.order_by("pk")] == ["ada", "bo"]


def test_an_older_page_changes_neither_a_newer_role_nor_a_newer_state(study, owner):
    membership = make_user("bo", study, "researcher").memberships.get()
    role = Page(owner.get("/studies/s/team/")).forms
    role = next(form for form in role if f"/team/{membership.pk}/" in form.target(None))
    archive = form_on(owner, "/studies/s/settings/archive/", "Archive")
    study.memberships.filter(pk=membership.pk).update(role="annotator")
    owner.post("/studies/s/status/", {"status": "paused"})
    assert "The role of bo is now “annotator”" in role.send("Change").text
    assert "The study is now “paused”" in archive.send("Archive").text
    assert (Study.objects.get().archived_at, study.memberships.last().role) == (None, "annotator")
