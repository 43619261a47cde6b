import pytest
from django.contrib.auth.models import User
from playwright.sync_api import expect

pytestmark = [pytest.mark.model, pytest.mark.browser]


def test_an_owner_probes_a_bot_and_gives_it_a_persona(bot, new_page, run_jobs, assert_accessible):
    page = new_page(User.objects.get())

    def press_and_wait(name):
        page.get_by_role("button", name=name, exact=True).click()
        page.wait_for_load_state()
        address = page.url
        page.goto("about:blank")
        run_jobs()
        page.goto(address)

    page.goto("/studies/s/consistency/")
    page.get_by_role("link", name="Probe a bot").click()
    page.get_by_label("Questions").fill("What is your favorite color?")
    press_and_wait("Draft paraphrases")
    assert_accessible(page)
    page.get_by_role("button", name="Approve").click()
    page.get_by_label("built-in probes too").uncheck()
    press_and_wait("Ask and open the study")
    expect(page.locator("#contradictions")).to_contain_text("Red <script>alert(1)</script>")
    page.locator(".figure-plot").scroll_into_view_if_needed()
    expect(page.locator(".figure-plot .point")).to_have_count(16, timeout=30_000)
    assert_accessible(page)

    page.get_by_role("link", name="Personas").click()
    page.get_by_role("button", name="Draft it").click()
    page.get_by_label("Answer").first.fill("Teal.")
    page.get_by_role("button", name="Save").click()
    press_and_wait("Give it to the bot")
    expect(page.get_by_role("region", name="Before and after")).to_contain_text("fickle + persona")
    assert_accessible(page)
