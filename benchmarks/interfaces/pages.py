"""The steps as a signed-in browser's requests to a running site, each until its page is final.

Drawing is left out: `benchmarks.dashboard` and `benchmarks.annotation_page` time that.
"""

import time
from pathlib import Path
from typing import Any

import httpx

from benchmarks.installation import Installation
from benchmarks.interfaces.data import Files
from benchmarks.interfaces.steps import POLL, Clock, Steps, hooks, running_site


def steps(home: Installation, files: Files, clock: Clock) -> Steps:
    with (
        running_site(home, clock) as (url, api),
        httpx.Client(
            base_url=f"{url}/studies/s/",
            follow_redirects=True,
            timeout=120,
            trust_env=False,
            event_hooks=hooks(clock),
        ) as browser,
    ):

        def final(page: httpx.Response) -> httpx.Response:
            while b" data-live=" in page.content:
                time.sleep(POLL)
                page = browser.get(page.url)
            return page

        def get(path: str) -> None:
            final(browser.get(path))

        def post(path: str, file: Any = None, /, **form: Any) -> httpx.Response:
            form["csrfmiddlewaretoken"] = browser.cookies["csrftoken"]
            page = browser.post(path, data=form, files=file and {"file": file})
            if not page.history and path != "annotators/":
                raise RuntimeError(f"The form at {path} was refused.")
            return final(page)

        def upload(file: Path, holds: str) -> None:
            with file.open("rb") as content:
                preview = post("import/", content, holds=holds)
            post(str(preview.url), holds=holds, action="import")

        browser.get(f"{url}/sign-in/")
        password = (Path(home.env["SAYSO_HOME"]) / "first_admin_password").read_text().strip()
        post(f"{url}/sign-in/", username="admin", password=password)
        study = {"name": "s", "task": files.task, "votes_per_item": 3}
        yield "create a study", lambda: post(f"{url}/new-study/", **study)
        yield "import items", lambda: upload(files.items, "items")
        yield "import votes", lambda: upload(files.votes, "votes")
        if files.gradable:
            yield "grade the answers", lambda: post("grading/", method="default")
        yield "compute the report", lambda: get("report/")
        yield "download the report", lambda: get("report/?download=html")
        yield "break it down", lambda: get("report/?by=subject")
        yield "plan a sample", lambda: get("plan/")
        yield "draw a sample", lambda: post("plan/", margin=3)
        yield "see progress", lambda: get("")
        yield "search the items", lambda: get("items/?search=(41)")
        yield "score the annotators", lambda: get("quality/")
        if files.gradable:
            yield "Dawid-Skene", lambda: get("quality/dawid-skene.csv")
        [tie] = api.get("studies/s/items?view=tie&page_size=1").json()["results"] or [None]
        if tie:
            answer = {f"answer-{k}": v for k, v in tie["votes"][0]["answer"].items() if v}
            yield (
                "settle a tie",
                lambda: post(f"review/{tie['number']}/", action="decide", **answer),
            )
        someone = api.get("studies/s/annotators").json()["results"][0]["id"]
        yield "exclude an annotator", lambda: post(f"quality/{someone}/", excluded="yes")
        yield "make 100 links", lambda: post("annotators/", number=100)
        yield "export votes as CSV", lambda: get("export/votes/?format=csv")
        yield "export items as XLSX", lambda: get("export/items/?format=xlsx")
        settings = api.get("studies/s").json() | {"votes_per_item": 5, "config": None}
        yield "change votes per item", lambda: post("settings/", **settings)
        yield "copy the study", lambda: post("design/copy/", name="c", slug="copy", items="on")
        # A job's page is final when the job has failed, too.
        for slug in ("s", "copy"):
            for job in api.get(f"studies/{slug}/jobs").json()["results"]:
                assert job["status"] == "done" or job["active"], job["error"]
        yield "delete the study", lambda: post("settings/archive/", action="delete", name="s")
