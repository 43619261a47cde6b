"""The steps as calls to the REST API of a running site, each until its job is done."""

import time
from pathlib import Path
from typing import Any

from benchmarks.installation import Installation
from benchmarks.interfaces.data import Files
from benchmarks.interfaces.steps import POLL, Clock, Steps, running_site


def steps(home: Installation, files: Files, clock: Clock) -> Steps:
    with running_site(home, clock) as (_, api):

        def wait(job_id: int) -> None:
            while (job := api.get(f"jobs/{job_id}").json())["active"]:
                time.sleep(POLL)
            if job["status"] != "done":
                raise RuntimeError(job["error"])

        def call(method: str, path: str = "", **sent: Any) -> Any:
            reply = api.request(method, f"studies/s/{path}".rstrip("/"), **sent)
            while reply.status_code == 202:
                if "id" in reply.json():
                    wait(reply.json()["id"])
                else:
                    time.sleep(POLL)
                if method != "GET":
                    break
                reply = api.get(reply.url)
            return reply

        def upload(file: Path, **options: Any) -> None:
            with file.open("rb") as content:
                call("POST", "import", files={"file": content}, data=options)

        def copy() -> None:
            wait(call("POST", "clone", json={"slug": "copy", "items": True}).json()["job"])

        yield "create a study", lambda: api.post("studies", json={"slug": "s", "task": files.task})
        yield "import items", lambda: upload(files.items)
        yield "import votes", lambda: upload(files.votes, votes=True)
        if files.gradable:
            yield "grade the answers", lambda: call("POST", "gradings", json={})
        yield "compute the report", lambda: call("GET", "report")
        yield "download the report", lambda: call("GET", "report?download=html")
        yield "break it down", lambda: call("GET", "report?by=subject")
        yield "plan a sample", lambda: call("GET", "plan")
        yield "draw a sample", lambda: call("POST", "samples", json={"questions": files.sample})
        yield "see progress", lambda: call("GET", "progress")
        yield "search the items", lambda: call("GET", "items?search=(41)")
        yield "score the annotators", lambda: call("GET", "quality")
        [tie] = call("GET", "items?view=tie&page_size=1").json()["results"] or [None]
        if tie:
            path, label = f"items/{tie['number']}/adjudication", tie["votes"][0]["answer"]
            yield "settle a tie", lambda: call("PUT", path, json={"answer": label})
        someone = f"annotators/{call('GET', 'annotators').json()['results'][0]['id']}/exclusion"
        yield "exclude an annotator", lambda: call("PUT", someone, json={"excluded": True})
        yield "make 100 links", lambda: call("POST", "annotators", json={"count": 100})
        yield "export votes as CSV", lambda: call("GET", "export/votes?format=csv")
        yield "export items as XLSX", lambda: call("GET", "export/items?format=xlsx")
        yield "change votes per item", lambda: call("PATCH", json={"votes_per_item": 5})
        yield "copy the study", copy
        yield "delete the study", lambda: call("POST", "deletion", json={"name": "s"})
