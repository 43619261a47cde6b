"""A study in another language: all that annotators read changes, and nothing that is stored."""

import gettext
import re
from dataclasses import replace
from decimal import Decimal

import pytest
from django.test import Client
from django.urls import reverse
from playwright.sync_api import expect

from annotation.actions.studies import change_study, create_study, find_study, set_status
from annotation.crowd.shared_links.actions import link_of, set_entrance
from annotation.design.study_file import dump_study, study_from_yaml
from annotation.tasks.registry import get_task, task_types
from tests import annotating, catalogues
from tests.annotation.journey.test_steps import HOME, hand_in, key
from tests.browsing import form_on
from tests.factories import (
    RIGHT,
    Voter,
    api_client,
    make_annotator,
    make_study,
    make_user,
    signed_in_client,
)

every_language = pytest.mark.parametrize("language", catalogues.TRANSLATED)


@pytest.fixture(scope="module")
def wanted():
    return catalogues.wanted()


def parts(text):
    """What a translation must keep: placeholders, tags and Markdown's marks."""
    return sorted(re.findall(r"%\(\w+\)\w|\{\w+\}|</?\w+|\*\*|^(?:## |- |\d\. )", text))


@every_language
def test_every_text_is_translated_and_compiled(wanted, language):
    for domain, texts in wanted.items():
        catalogue = catalogues.updated(domain, language, texts)
        left = [message.id for message in catalogues.untranslated(catalogue)]
        assert not left, "Run `python -m tests.catalogues`, translate, and run it again."
        with catalogues.path_of(domain, language).with_suffix(".mo").open("rb") as file:
            compiled = gettext.GNUTranslations(file)
        for message in list(catalogue)[1:]:
            if message.pluralizable:
                assert tuple(compiled.ngettext(*message.id, n) for n in (1, 2)) == message.string
                assert list(map(parts, message.string)) == list(map(parts, message.id))
            else:
                context = f"{message.context}\x04" if message.context else ""
                assert compiled.gettext(context + message.id) == message.string
                assert parts(message.string) == parts(message.id)


def test_no_script_of_the_annotators_has_a_phrase_outside_gettext():
    loose = []
    for folder in ("annotate", "tasks", "reading"):
        for path in (catalogues.ROOT / "static/js" / folder).glob("*.js"):
            code = re.sub(r"(?s)/\*.*?\*/|// [^\n]*", "", path.read_text())
            code = re.sub(r'n?gettext\(\s*"[^"]*"(, "[^"]*")?', "", code)
            loose += re.findall(r"[\"`] ?[A-Z][a-z’]+[ ,:][^\"`\n]*[a-z][^\"`\n]*", code)
    assert not loose


@every_language
def test_a_task_keeps_its_values_and_its_right_answers(language):
    for english in (replace(t(), against=v) for t in task_types().values() for v in t.variants):
        task = replace(english, language=language)
        assert [e.answer for e in task.onboarding()] == [e.answer for e in english.onboarding()]
        assert task.onboarding() != english.onboarding()
        for worded, question in zip(task.worded_questions, english.questions, strict=True):
            assert [o.value for o in worded.options] == [o.value for o in question.options]
            assert len({o.title for o in worded.options}) == len(worded.options)
            if task.name == "confidence" and task.against != "both":
                assert all(f"**{o.title}" in task.guidelines() for o in worded.options)


def test_an_owners_questions_and_topics_keep_their_words():
    own = {"questions": [{"name": "tone", "title": "Question", "options": ["Rude", "Wrong"]}]}
    assert (
        get_task("rubric", own, "de").describe()["questions"]
        == (get_task("rubric", own).describe()["questions"])
    )
    topics = get_task("topic", {"taxonomy": {"billing": ["model"]}}, "de").describe()["topics"]
    assert [topics[0]["children"][0]["name"], topics[1]["name"]] == ["model", "Sonstiges"]


@pytest.mark.django_db
def test_a_change_of_language_replaces_only_what_sayso_wrote():
    study, french = make_study(), create_study("fr", "confidence", language="fr")
    own = study.onboarding[0] | {"explanation": "Ours."}
    change_study(study, consent="Our form.", onboarding=[own, *study.onboarding[1:]])
    english = (study.guidelines, study.onboarding)
    owner = signed_in_client(make_user(study=study))
    page = form_on(owner, "/studies/s/settings/", "Save").send("Save", language="fr").text
    assert "were not translated: consent, onboarding" in page
    study.refresh_from_db()
    assert (study.consent, study.guidelines) == ("Our form.", french.guidelines)
    assert study.onboarding == [own, *french.onboarding[1:]]
    assert "Nous vous invitons" in french.consent
    change_study(study, language="en")
    assert (study.guidelines, study.onboarding, study.guidelines_version) == (*english, 3)


@pytest.mark.django_db
def test_the_language_is_set_by_page_api_and_file():
    admin = make_user(is_superuser=True)
    form = form_on(signed_in_client(admin), reverse("new-study"), "Create")
    form.send("Create", name="a", language="es")
    api = api_client(admin)
    assert api.get("/api/v1/studies/a").json()["consent"].startswith("Te invitamos")
    assert api.patch("/api/v1/studies/a", {"language": "xx"}).status_code == 400
    assert "Im Zweifel" in api.patch("/api/v1/studies/a", {"language": "de"}).json()["guidelines"]
    create_study("b", "topic", language="de")
    saved = dump_study(find_study("b"))
    assert study_from_yaml(saved, "c").language == "de"
    spanish = study_from_yaml(saved, "d", language="es")
    assert spanish.onboarding == create_study("e", "topic", language="es").onboarding


def phrases_along_the_way(language):
    """Every piece of text, and every label, that a visitor by the open link is shown."""
    terms = {"item_limit": 2, "pay_per_vote": Decimal("0.125"), "hourly_rate": 12, "contact": "1"}
    study = make_study(items=3, name="1", content_warning="1", language=language, **terms)
    link, client = link_of(set_entrance(study, "open", None, cap=1), "") + "?worker=7", Client()
    pages = [client.get(link).text, client.post(link, follow=True).text, Client().get(link).text]
    pages.append(client.post(f"{HOME}consent/", {"agree": "yes"}, follow=True).text)
    pages += client.get(f"{HOME}test/").text, hand_in(client, study, [RIGHT] * 5)
    pages.append(hand_in(client, study, key(study), attempt=2))
    for _ in range(2):
        [item, *_] = client.post("/api/v1/studies/s/next").json()["items"]
        client.put(
            f"/api/v1/studies/s/items/{item['id']}/vote", {"answer": RIGHT}, "application/json"
        )
        pages.append(client.get(f"{HOME}finish/").text)
    pages.append(client.post(f"{HOME}finish/", follow=True).text)
    pages += (client.get(f"{HOME}{p}/").text for p in ("link", "feedback", "withdraw", "nowhere"))
    pages.append(client.post(f"{HOME}feedback/", {"text": ""}).text)
    pages.append(client.post(f"{HOME}withdraw/", {"sure": "yes"}).text)
    pages.append(Client(headers={"Accept-Language": language}).get("/join/nonsense").text)
    assert all(f'<html lang="{language}">' in page for page in pages)
    study.delete()
    html = re.sub(r"(?s)<(script|kbd|code)\b.*?</\1>", "<>", "".join(pages))
    found = re.findall(r'>([^<]+)|(?:aria-label|placeholder|title)="([^"]+)', html)
    return {text.strip() for pair in found for text in pair if re.search("[a-z]{2}", text)}


@pytest.mark.django_db
def test_no_page_of_an_annotators_is_left_in_english():
    english, german = phrases_along_the_way("en"), phrases_along_the_way("de")
    names = {"Canberra", "Canberra.", "Japan", "William Shakespeare", "Shakespeare"}
    assert english & german == {"Sayso", "1 · Sayso", "Absurd.", *names}
    assert "Ihre 2 Antworten sind gespeichert. Sie haben 0,25 USD verdient." in german


@pytest.mark.django_db
def test_the_api_refuses_in_the_studys_language_and_the_team_reads_english():
    study = make_study(items=1, language="de")
    voter = Voter(study)
    [item] = voter.ids()
    assert voter.vote(item, {}).json()["detail"].startswith("Die Antwort passt nicht")
    voter.vote(item)
    set_status(study, "closed")
    assert "beendet" in voter.vote(item, {"confidence": "OT"}).json()["detail"]
    assert voter.client.get(f"{voter.base}/step").json()["task"]["fields"][1]["title"] == "Frage"
    owner = signed_in_client(make_user(study=study))
    page = owner.get(f"/studies/s/review/{study.items.get().pk}/").text
    assert 'lang="en"' in page
    assert "Confident · Right" in page


def test_a_rubric_in_french_stores_the_same_values(new_page, assert_accessible):
    study = make_study(
        task="rubric", items=[{"text": "a"}], language="fr", pay_per_vote=Decimal("0.5")
    )
    page = new_page(**annotating.PHONE)
    page.goto(f"/join/{make_annotator(study).token}")
    annotating.shown_item(page)
    annotating.press(page, "2", "o")
    annotating.tap(page.get_by_label("Impolie"))
    assert annotating.chosen(page) == ["2", "Oui", "Impolie"]
    assert_accessible(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    annotating.tap(page.get_by_role("button", name="Valider"))
    expect(page.get_by_role("heading", name="Il n’y a plus de tâches")).to_be_visible()
    expect(page.locator("#earned")).to_have_text("0,50")
    answer = {"helpfulness": 2, "safe": True, "problems": ["Rude"], "comment": None}
    assert annotating.stored(study) == [answer]
