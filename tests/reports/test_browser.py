"""Figures in Chromium, under the site's content policy."""

import pytest
from playwright.sync_api import expect

from reports import stored
from reports.document.html import to_html
from reports.sampling import draw_sample
from tests.factories import make_user
from tests.reports.studies import add_run, careful, generous, two_bots, vote_on

pytestmark = pytest.mark.browser


def test_a_bar_leads_to_its_answers_and_the_file_opens_offline(
    new_page, assert_accessible, tmp_path
):
    study = two_bots(60)
    add_run(study, generous)
    draw_sample(study, 40)
    vote_on(study, study.items.exclude(sample=None), careful)
    page = new_page(make_user(study=study))
    page.goto("/studies/s/report/")
    bar = page.locator(".figure .bars .point").first
    expect(bar).to_be_visible()
    assert_accessible(page)
    bar.click(force=True)
    expect(page.get_by_role("heading", level=1)).to_have_text("Accuracy · owl · by people")
    right = study.items.exclude(sample=None).filter(bot="owl", extra__truth=True).count()
    expect(page.locator(".lede")).to_have_text(f"{right} items count towards it.")

    page.goto("/studies/s/plan/")
    expect(page.locator(".figure .scatterlayer .trace")).to_have_count(2)

    file = tmp_path / "report.html"
    file.write_text(to_html(stored.fresh(study).document), encoding="utf-8")
    page.context.set_offline(True)
    page.goto(file.as_uri())
    expect(page.locator(".figure svg").first).to_be_visible()
