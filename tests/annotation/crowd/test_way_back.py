"""One place for each person, and a way back to it that nobody else can take."""

import copy
import re
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection
from django.test import Client

from analysis.errors import InputError
from annotation.actions.annotators import add_annotators, renew_link
from annotation.crowd.shared_links.actions import link_of, set_entrance
from annotation.crowd.withdrawal.actions import erase
from tests.browsing import form_on
from tests.factories import api_client, make_annotator, make_study, make_user, signed_in_client

HOME = "/annotate/s/"
STARTED = "You have started this study already"


@pytest.fixture
def study(db):
    return make_study(items=2)


@pytest.fixture
def link(study):
    return link_of(set_entrance(study, "open", None), "")


def start(link, browser=None):
    browser = browser or Client()
    browser.get(link)
    assert browser.post(link).url == HOME
    return browser


def twin(browser):
    """Sends what the browser would, but the browser never sees the reply."""
    other = Client()
    other.cookies = copy.deepcopy(browser.cookies)
    return other


def who(browser):
    found = re.search("Taking part as ([^<]+)", browser.get(HOME).text)
    return found and found[1]


def own_link(browser):
    return re.search("<code>(.+?)</code>", browser.get(f"{HOME}link/").text)[1]


@pytest.mark.parametrize("query", ["", "?worker=W7"])
def test_start_gives_one_place_whichever_reply_is_kept(study, link, query):
    set_entrance(study, "open", None, cap=1)
    browser = Client()
    browser.get(link + query)
    first, second = (start(link + query, twin(browser)) for _ in range(2))
    assert who(first) == who(second) == study.annotators.get().name
    # With both replies lost, the link itself leads there.
    assert browser.get(link + query).url == HOME
    assert who(browser) == who(first)


@pytest.mark.django_db(transaction=True)
def test_two_presses_of_start_at_the_same_moment(study, link):
    browser, together = Client(), Barrier(2)
    browser.get(link)

    def press(one):
        together.wait()
        try:
            return one.post(link).status_code
        finally:
            connection.close()

    twins = [twin(browser), twin(browser)]
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(press, twins)) == [302, 302]
    assert [who(one) for one in twins] == [study.annotators.get().name] * 2


@pytest.mark.parametrize("spelling", ["a1b2c3", "%20A1B2C3%09", "A1+B2%C2%A0c3"])
def test_case_and_spaces_make_no_new_person(study, link, spelling):
    browser = start(f"{link}?worker=A1B2C3")
    assert who(start(f"{link}?worker={spelling}", browser)) == "A1B2C3"
    assert STARTED in Client().post(f"{link}?worker={spelling}").text
    erase(study.annotators.get())
    assert STARTED in Client().post(f"{link}?worker={spelling}").text
    assert study.annotators.count() == 1


def test_both_spellings_that_an_earlier_release_stored_keep_their_places(study, link):
    for name in ("Émile", "émile"):
        browser = Client()
        browser.get(f"/join/{make_annotator(study, name, origin='open').token}")
        assert who(start(f"{link}?worker=ÉMILE", browser)) == name
    assert STARTED in Client().post(f"{link}?worker=ÉMILE").text
    assert study.annotators.count() == 2


@pytest.mark.parametrize(
    ("erased", "given"), [("A1B2", "a1b2"), ("a1b2", "A1 B2"), ("a1B2", "a1B2")]
)
def test_a_name_that_an_earlier_release_erased_cannot_start_afresh(study, link, erased, given):
    make_annotator(study, stage="withdrawn", origin="open", name_digest=study.digest(erased))
    assert STARTED in Client().post(f"{link}?worker={given}").text


def test_workers_who_share_a_browser_each_have_their_own_place(study, link):
    browser = start(f"{link}?worker=ann")
    assert "You start as <strong>bob" in browser.get(f"{link}?worker=bob").text
    assert who(browser) == "ann"
    assert who(start(f"{link}?worker=bob", browser)) == "bob"
    browser.get(f"{link}?worker=ANN")
    assert who(browser) == "ann"
    assert study.annotators.count() == 2


def test_a_worker_id_alone_opens_nothing_and_their_own_link_does(study, link):
    set_entrance(study, "open", None, cap=1)
    laptop, phone = start(f"{link}?worker=ann"), Client()
    refusal = phone.post(f"{link}?worker=ann")
    assert refusal.status_code == 403
    assert STARTED in refusal.text
    assert "Your own link" in refusal.text
    assert phone.get(f"{HOME}link/").status_code == 403
    assert phone.post(f"{HOME}withdraw/", {"sure": "yes"}).status_code == 403

    phone.get(own_link(laptop))
    assert who(start(f"{link}?worker=ann", phone)) == who(laptop) == "ann"
    assert study.annotators.get().stage == "new"


def test_a_returning_worker_gets_in_after_the_link_is_switched_off(study, link):
    browser = start(f"{link}?worker=ann")
    start(f"{link}?worker=bob", browser)
    set_entrance(study, "open", None, active=False)
    assert who(start(f"{link}?worker=ann", browser)) == "ann"


@pytest.mark.parametrize("query", ["", "?worker=W7"])
def test_a_replaced_link_is_never_given_out_again(study, link, query):
    browser = start(link + query)
    leaked = own_link(browser)
    renew_link(study.annotators.get(), None)
    assert STARTED in browser.post(link + query).text
    assert Client().get(leaked).status_code == 404


def test_a_name_with_a_personal_link_is_not_given_twice(study, link):
    add_annotators(study, names=["Ann Lee", "Annotator-1"])
    with pytest.raises(InputError, match="case or spaces"):
        add_annotators(study, names=["ann  lee"])
    assert STARTED in Client().post(f"{link}?worker=annlee").text
    assert add_annotators(study, 1)[0].annotator.name == "annotator-2"


def test_an_owner_gives_a_new_link_to_someone_who_lost_everything(study, link):
    lost, owner = start(f"{link}?worker=ann"), make_user(study=study)
    page = form_on(signed_in_client(owner), "/studies/s/annotators/", "Replace link").send()
    browser = Client()
    browser.get(re.search(r"/join/\w{40}", page.text)[0])
    assert (who(browser), who(lost)) == ("ann", None)

    call = f"/api/v1/studies/s/annotators/{study.annotators.get().pk}/link"
    lost.get(api_client(owner).post(call).json()["link"])
    assert (who(browser), who(lost)) == (None, "ann")


@pytest.mark.parametrize(
    ("page", "button"), [("", "I agree"), ("withdraw/", "Withdraw"), ("feedback/", "Send")]
)
def test_a_form_left_open_does_nothing_in_the_next_workers_name(study, link, page, button):
    browser = start(f"{link}?worker=ann")
    left_open = form_on(browser, HOME + page, button)
    start(f"{link}?worker=bob", browser)
    assert "somebody else’s" in left_open.send(button, text="Hello").text
    assert list(study.annotators.values_list("stage", "feedback")) == [("new", None)] * 2


def test_a_changed_return_address_reaches_those_who_have_arrived(study, link):
    set_entrance(study, "open", None, return_url="https://old.test/{code}")
    browser = start(link)
    set_entrance(study, "open", None, return_url="https://new.test/{code}")
    end = browser.post(f"{HOME}consent/", {"agree": "no"}, follow=True).text
    assert f'href="https://new.test/{study.no_consent_code}"' in end


def test_a_second_visit_from_prolific_signs_no_browser_out(study, monkeypatch):
    monkeypatch.delenv("PROLIFIC_TOKEN", raising=False)
    door = link_of(set_entrance(study, "prolific", None), "").partition("?")[0]
    laptop, phone, stranger = Client(), Client(), Client()

    def arrive(browser, participant, session):
        query = {"PROLIFIC_PID": participant, "STUDY_ID": "a" * 24, "SESSION_ID": session * 24}
        return browser.get(door, query).status_code

    assert [arrive(one, "p1", "b") for one in (laptop, phone)] == [302, 302]
    assert who(laptop) == who(phone) == "p1"
    assert [arrive(stranger, one, "c") for one in ("p1", "P1")] == [403, 403]
    arrive(phone, "p2", "d")
    assert (who(laptop), who(phone), who(stranger)) == ("p1", "p2", None)


def test_a_members_second_device_signs_no_browser_out(study):
    member = make_user(study=study)
    browsers = [signed_in_client(member) for _ in range(2)]
    for browser in browsers:
        browser.post("/studies/s/annotate/")
    assert [who(browser) for browser in browsers] == [member.username] * 2
