"""A form that is sent twice acts once."""

import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from dataclasses import replace
from datetime import timedelta
from io import BytesIO

import pytest
from cryptography.fernet import InvalidToken
from django.db import OperationalError, connection
from django.db.models import F
from django.test import Client

from annotation.actions.studies import change_study
from annotation.design.study_file import dump_study
from annotation.models import Study
from annotation.pages import annotators, studies
from sayso.presses import middleware as presses
from sayso.presses.models import Press
from tests.browsing import form_on
from tests.factories import Voter, make_study, make_user, signed_in_client

LINKS, SETTINGS = "/studies/s/annotators/", "/studies/s/settings/"


@pytest.fixture
def study(db):
    return make_study(items=2)


@pytest.fixture
def owner(study):
    return signed_in_client(make_user(study=study))


def links_in(response):
    return set(re.findall(r"[0-9a-f]{40}", response.text))


def age(**span):
    Press.objects.update(made_at=F("made_at") - timedelta(**span))


def twin(form):
    """The same form in a request that left before any reply came."""
    client = Client(enforce_csrf_checks=True)
    client.cookies = deepcopy(form.client.cookies)
    return replace(form, client=client)


def at_once(*sendings):
    start = threading.Barrier(len(sendings))

    def run(sending):
        start.wait()
        try:
            return sending()
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        return list(pool.map(run, sendings))


def slow_down(monkeypatch, module, name):
    action = getattr(module, name)
    monkeypatch.setattr(module, name, lambda *a, **k: time.sleep(0.3) or action(*a, **k))


def test_a_reload_shows_the_same_links_though_none_is_stored_readably(study, owner):
    form = form_on(owner, LINKS, "Make links")
    first, second = links_in(form.send()), links_in(form.send())
    assert len(first) == 3 == study.annotators.count() and second == first
    stored = bytes(Press.objects.get().reply)
    assert not any(link.encode() in stored for link in first)
    with pytest.raises(InvalidToken):
        presses._cipher(bytes.fromhex(Press.objects.get().digest)).decrypt(stored)


def test_other_values_or_a_new_page_make_a_new_press(study, owner):
    form = form_on(owner, LINKS, "Make links")
    form.send(), form.send(number=1), form_on(owner, LINKS, "Make links").send()
    assert study.annotators.count() == 7


def test_an_upload_is_told_by_its_content(study, owner):
    form = form_on(owner, "/load-study/", "Create")
    for slug in "aab":
        file = BytesIO(dump_study(study).replace("slug: s", f"slug: {slug}").encode())
        file.name = "study.yaml"
        assert form.send(file=file).redirect_chain == [(f"/studies/{slug}/", 302)]


def test_two_requests_at_once_act_once(transactional_db, study, owner, monkeypatch):
    slow_down(monkeypatch, annotators, "add_annotators")
    form = form_on(owner, LINKS, "Make links")
    first, second = at_once(twin(form).send, twin(form).send)
    assert study.annotators.count() == 3 and links_in(first) == links_in(second) != set()


def test_of_two_saves_that_race_one_is_told_of_the_other(
    transactional_db, study, owner, monkeypatch
):
    slow_down(monkeypatch, studies, "change_study")
    one, other = (twin(form_on(owner, SETTINGS, "Save")) for _ in range(2))
    replies = at_once(lambda: one.send(name="One"), lambda: other.send(name="Other"))
    study.refresh_from_db()
    assert sorted(f"It is now “{study.name}”" in reply.text for reply in replies) == [False, True]


def test_a_double_click_on_sign_in_signs_in_whichever_reply_arrives(db):
    make_user()
    form = form_on(Client(enforce_csrf_checks=True), "/sign-in/", "Sign in")
    early, typed = twin(form), {"username": "ada", "password": "a long test password"}
    for sending in (form, early, form):
        assert "Sign out" in sending.send(**typed).text


def test_a_reply_is_not_for_whoever_has_the_computer_next(owner):
    form = form_on(owner, LINKS, "Make links")
    form.send()
    form_on(owner, "/", "Sign out").send()
    reply = form.send()
    assert reply.status_code == 403 and not links_in(reply)


def test_a_much_later_repeat_does_not_claim_to_have_saved(study, owner):
    form = form_on(owner, SETTINGS, "Save")
    assert all("are saved" in form.send(name="One").text for _ in range(2))
    change_study(study, name="Two")
    age(minutes=1)
    text = form.send(name="One").text
    assert presses.REPEATED in text and "are saved" not in text


def test_a_refused_press_may_be_tried_again(study, owner):
    make_study("s-copy")
    form = form_on(owner, "/studies/s/design/copy/", "Clone")
    assert not form.send().redirect_chain
    Study.objects.filter(slug="s-copy").update(slug="other")
    assert form.send().redirect_chain == [("/studies/s-copy/", 302)]

    form = form_on(owner, "/studies/s/", "Pause")
    change_study(study, phase="pilot")
    assert "Nothing was done" in form.send("Pause").text
    change_study(study, phase="main")
    assert "Resume" in form.send("Pause").text


@pytest.mark.parametrize("module, name", [(annotators, "add_annotators"), (presses, "_claim")])
def test_a_failed_press_may_be_tried_again(study, owner, monkeypatch, module, name):
    def fail(*_, **__):
        raise OperationalError

    form = form_on(owner, LINKS, "Make links")
    with monkeypatch.context() as patch:
        patch.setattr(module, name, fail)
        assert form.send().status_code == 503
    assert len(links_in(form.send())) == 3


def test_a_press_whose_process_died_holds_nothing_up_for_long(study, owner, monkeypatch):
    monkeypatch.setattr(presses, "PATIENCE", 0)
    Press.objects.create(digest="dead", turn="s")
    form = form_on(owner, SETTINGS, "Save")
    assert form.send(name="One").status_code == 409
    age(minutes=3)
    assert "are saved" in form.send(name="One").text


def test_old_presses_are_forgotten_and_votes_leave_none(study, owner):
    assert Voter(study).vote_on_all() and not Press.objects.exists()
    form_on(owner, LINKS, "Make links").send()
    age(days=15)
    form_on(owner, LINKS, "Make links").send()
    assert Press.objects.count() == 1
