"""Figures over time, from dates as tools and spreadsheets write them."""

from datetime import date
from html import unescape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.errors import InputError
from annotation.actions.items import add_items
from models_app.judges.protocol import Verdict
from reports import stored
from reports.document.html import to_html
from reports.downloads import FORMATS
from reports.sampling import draw_sample
from reports.study.asked import Asked
from reports.study.dates import EVERY, holds_dates, read_dates
from tests.factories import api_client, make_user, signed_in_client
from tests.reports.releases import answer, judge_newcomers, judge_sample, study_of, weeks
from tests.reports.studies import add_run, careful, generous, two_bots, vote_on, with_votes

DAY = date(2026, 3, 14)


@pytest.mark.parametrize(
    "written",
    [
        *("2026-03-14", "2026-03-14T09:30:00.123456789Z", "2026-03-14 09:30:00+00:00", "20260314"),
        *("2026-03-13T20:30:00-08:00", "2026-03-14 09:30:00.123 UTC", "2026/03/14 9:30"),
        *("1773480600", "1773480600.25", "1773480600123", "1773480600123456789", "1.7734806E+12"),
        *("3/14/2026", "14/03/2026 09:30", "14.03.2026", "3/14/26 9:30 AM", "14-Mar-26"),
        *("March 14, 2026", "Sat, 14 Mar 2026 09:30:00 GMT", "Mar 14, 2026, 9:30:00\u202fAM"),
        "Sun Mar 15 2026 00:30:00 GMT+0100 (Central European Standard Time)",
    ],
)
def test_dates_as_they_are_written(written):
    assert read_dates([written]).days == [DAY]


@pytest.mark.parametrize("value", ["May", "3", "1905", "0.5", "1.2.3", "10:30", "46095", "v2", ""])
def test_what_is_no_date(value):
    assert not holds_dates([value])


def test_a_column_is_read_in_one_order_and_a_guess_is_said():
    assert read_dates(["3/4/2026", "13/4/2026"]).days[0] == date(2026, 4, 3)
    assert read_dates(["3/4/2026", "3/14/2026"]).days[0] == date(2026, 3, 4)
    doubtful = read_dates(["1/4/2026", "2/4/2026", "2026-04-03"])
    assert doubtful.days == [date(2026, 4, day) for day in (1, 2, 3)]
    assert "day, then month" in doubtful.guess
    assert read_dates(["46095.4"], sure=True).days == [DAY]


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.dates(date(1971, 1, 1), date(2199, 1, 1)), st.text("0123456789-/.:TZ+e ", max_size=25))
def test_each_day_lies_in_its_period_and_no_text_is_an_error(day, text):
    for period in EVERY.values():
        number = period.number(day)
        assert period.start(number) <= day < period.start(number + 1)
    assert EVERY["week"].start(EVERY["week"].number(day)).weekday() == 0
    assert len(read_dates([text], sure=True).days) == 1


def trend_of(study, every="week"):
    return stored.fresh(study, Asked(by="time", every=every)).figures["trend"]


@pytest.mark.django_db
def test_a_drifting_judge_hides_a_bot_that_got_worse_until_people_judge():
    study = weeks(lambda week: 0.85 if week < 4 else 0.55, lambda week: 0 if week < 4 else 0.67)
    alone = trend_of(study)
    assert "no clear change" in alone["finding"] and "the bot or the judge" in alone["finding"]
    judge_sample(study, 200)
    found = trend_of(study)
    change, drift = (found["bots"]["bot"][test]["solved=yes"] for test in ("change", "drift"))
    assert change["low"] < -0.3 < change["high"] < 0 < drift["low"] < 0.3 < drift["high"]
    assert "got worse" in found["finding"] and "The judge has drifted" in found["finding"]
    last = found["periods"][-1]["bots"]["bot"]
    assert last["solved=yes"]["source"] == "corrected" and last["judge_gap"]["solved=yes"]["n"] > 9


@pytest.mark.django_db
def test_a_drifting_judge_is_not_taken_for_a_better_bot():
    study = weeks(lambda week: 0.6, lambda week: 0 if week < 4 else 0.8)
    judge_sample(study, 200)
    words = trend_of(study)["finding"]
    assert "shows no clear change" in words and "The judge has drifted" in words


@pytest.mark.django_db
def test_each_weeks_batch_and_its_few_votes_extend_the_trend():
    def week(number):
        rows = [
            (n, n % 10 > (0 if number < 3 else 5)) for n in range(100 * number, 100 * number + 100)
        ]
        day = f"2026-06-{1 + 7 * number:02}"
        return [answer(str(n), "bot", n, ok, ok or n % 7 == 0, time=day) for n, ok in rows]

    study = study_of(week(0))
    judge_sample(study, 30)
    for number in (1, 2, 3):
        add_items(study, week(number))
        judge_newcomers(study)
        draw_sample(study)
        sources = [p["bots"]["bot"]["solved=yes"]["source"] for p in trend_of(study)["periods"]]
        assert sources == ["corrected"] * number + ["model"]
        judge_sample(study)
    found = trend_of(study)
    assert [period["judged"] for period in found["periods"]] == [30] * 4
    latest = found["bots"]["bot"]["latest"]["solved=yes"]
    assert latest["survives"] and latest["low"] < -0.5 < latest["high"]


@pytest.mark.django_db
def test_every_period_is_kept_in_order_on_the_page_and_in_the_api():
    study = weeks(lambda week: 0.7, lambda week: 0.1, count=30, each=7)
    judge_sample(study, 60)
    user = make_user(study=study, role="researcher")
    report = api_client(user).get("/api/v1/studies/s/report", {"by": "time"}).json()
    names = [one["period"] for one in report["trend"]["periods"]]
    assert (report["trend"]["every"], len(names), names[0]) == ("week", 30, "2026-01-05")
    assert names == sorted(names) == list(report["breakdown"]["groups"])
    page = unescape(signed_in_client(user).get("/studies/s/trend/").text)
    assert report["trend"]["finding"] in page and names[-1] in page
    assert [one["items"] for one in trend_of(study, "month")["periods"]][:2] == [27, 28]
    assert "<svg" in to_html(stored.fresh(study, Asked(by="time")).document)
    with pytest.raises(InputError, match="holds no dates"):
        stored.fresh(study, Asked(by="truth", every="day"))


@pytest.mark.django_db
def test_releases_that_follow_each_other_make_one_trend_and_undated_items_are_counted():
    rows = [("v1", "1 Jan 2026", True), ("v2", "1 Mar 2026", False)] * 20 + [("v2", "n/a", True)]
    study = study_of(answer(str(n), b, n, ok, ok, time=at) for n, (b, at, ok) in enumerate(rows))
    judge_sample(study)
    found = trend_of(study, "")
    assert [one["period"] for one in found["periods"]] == ["2026-01", "2026-03"]
    assert found["undated"] == 1 and found["bots"]["(all bots)"]["change"]["solved=yes"]["survives"]


@pytest.mark.django_db
@pytest.mark.parametrize("task", ["confidence", "topic", "distinct", "compare", "rubric"])
def test_any_task_has_a_trend_in_every_format(task):
    if task == "confidence":
        study = two_bots(12)
        vote_on(study, study.items.all(), careful)
        add_run(study, generous)
    else:
        study = with_votes(task)
        add_run(study, lambda item: Verdict(study.task_type.demo()[int(item.key)].answer))
    items = list(study.items.all())
    for item in items:
        item.extra = {"day": f"2026-0{1 + item.pk % 3}-15"}
    study.items.bulk_update(items, ["extra"])
    report = stored.fresh(study, Asked(by="day", every="month"))
    assert sum(period["items"] for period in report.figures["trend"]["periods"]) == len(items)
    assert "from the first 2 months to the last month" in report.figures["finding"]
    [section] = [one for one in report.document["blocks"] if one.get("id") == "breakdown"]
    assert any(block["kind"] == "chart" for block in section["blocks"])
    assert all(one.write(report.document, report.figures) for one in FORMATS.values())
