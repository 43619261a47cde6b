"""The example notebooks, in a real kernel with no switch set and an empty data folder."""

import json
import os
import re
from pathlib import Path

import pytest
from jupyter_client.manager import start_new_kernel

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.slow


class Kernel:
    def __init__(self, folder):
        env = os.environ | {"SAYSO_HOME": str(folder / "home"), "PYTHONPATH": str(ROOT)}
        env |= {"IPYTHONDIR": str(folder / "ipython"), "TZ": "Asia/Tokyo"}
        del env["DJANGO_ALLOW_ASYNC_UNSAFE"]
        env.pop("DJANGO_SETTINGS_MODULE", None)
        self.folder = folder
        self.manager, self.client = start_new_kernel(env=env, cwd=str(folder))

    def run(self, code, hook=None):
        """What the cell showed, as Jupyter's messages have it."""
        shown = []

        def keep(message):
            shown.append(message["content"])
            if hook:
                hook(message["content"])

        self.client.execute_interactive(code, output_hook=keep, stop_on_error=False, timeout=280)
        return shown

    def run_cell(self, code):
        shown = self.run(code)
        for part in shown:
            assert "traceback" not in part, "\n".join([code, *part["traceback"]])
        return shown

    def run_all(self, name):
        """What the notebook drew."""
        self.run("%reset -f")
        cells = json.loads((ROOT / "notebooks" / name).read_text())["cells"]
        codes = ("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
        return [part["data"] for code in codes for part in self.run_cell(code) if "data" in part]

    def value(self, expression):
        shown = self.run_cell(f"import json; print(json.dumps({expression}))")
        return json.loads("".join(part["text"] for part in shown if part.get("name") == "stdout"))


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    started = Kernel(tmp_path_factory.mktemp("kernel"))
    yield started
    started.client.stop_channels()
    started.manager.shutdown_kernel(now=True)


def test_importing_loads_nothing_and_connecting_leaves_the_process_as_it_was(kernel):
    kernel.run("import sys; before = set(sys.modules); import sayso")
    assert kernel.value("sorted(set(sys.modules) - before)") == ["sayso"]
    kernel.run("import logging, os, time; logging.basicConfig(); log = logging.root.handlers[:]")
    assert kernel.value("len(sayso.connect().studies())") == 0
    assert kernel.value("[time.tzname[0], logging.root.handlers == log]") == ["JST", True]
    assert kernel.value("[name for name in os.environ if 'DJANGO' in name]") == []
    (error,) = [part for part in kernel.run("sayso.connect().study('x')") if "traceback" in part]
    assert error["traceback"] == ["sayso.Error: There is no study 'x'. studies() names them."]


def test_an_interrupt_cancels_and_the_next_call_goes_on(kernel):
    kernel.run(
        """
import sayso, time
site, asked, pause = sayso.connect(), [], 0.05
study = site.create_study("stopped", "rubric", questions=[{"name": "ok", "kind": "yes_no"}])
study.add_items({"question": f"q{n}"} for n in range(400))
def bot(question):
    asked.append(question)
    time.sleep(pause)
    return "Yes."
"""
    )
    bars = []

    def interrupt(part):
        if re.search(r"[1-9]\d*/400", part.get("text", "")) and not bars:
            bars.append(part["text"])
            kernel.manager.interrupt_kernel()

    shown = kernel.run("study.generate(bot)", interrupt)
    assert [part["ename"] for part in shown if "ename" in part] == ["KeyboardInterrupt"]
    assert "Answering" in bars[0]
    jobs = "[job['status'] for job in site.call('GET', 'studies/stopped/jobs')['results']]"
    assert kernel.value(jobs) == ["done", "cancelled"]
    assert 0 < kernel.value("len(asked)") < 400
    kernel.run("pause = 0; study.generate('bot')")
    assert kernel.value("sorted(study.table()['question'])") == sorted(f"q{n}" for n in range(400))


@pytest.mark.model
def test_the_researchers_notebook(kernel):
    drawn = kernel.run_all("researcher.ipynb")
    assert any("<iframe" in one.get("text/html", "") for one in drawn)
    accuracy = kernel.value("report['bots']['careful']['accuracy']")
    assert accuracy["source"] == "simulated"
    assert accuracy["low"] < 0.7 < accuracy["high"]
    assert "tabular" in (kernel.folder / "quiz.tex").read_text()
    assert "no person cast them" in (kernel.folder / "quiz-bundle/README.md").read_text()


@pytest.mark.model
def test_the_product_teams_notebook(kernel):
    drawn = kernel.run_all("product-team.ipynb")
    assert "p_supported" in drawn[0]["text/plain"]
    assert kernel.value("decision['decision']['verdict']") == "better"
    assert kernel.value("decision['simulated']") is True
    assert kernel.value("len(_['trend']['periods'])") == 4


@pytest.mark.model
def test_topics_distinct_and_audit(kernel):
    """Here, where the models are loaded already."""
    kernel.run_cell(
        """
from concurrent.futures import ThreadPoolExecutor
import json, pandas as pd, sayso

def printed(*arguments):
    from reports.commands.audit import command
    run = ThreadPoolExecutor().submit(command, [*arguments, "--out=out"], standalone_mode=False)
    run.result()
    return open("out").read()

turns = pd.DataFrame({"text": ["I want my money back.", "Where is my parcel?"]})
topics = sayso.topics(turns, taxonomy={"refunds": [], "delivery": []})
sets = [{"questions": ["Your name?"] * 2, "answers": ["Ann.", "Ann."]}]
facts = pd.DataFrame({"question": ["Capital of Peru?", "Of Chile?"], "gold": ["Lima", "Santiago"]})
facts.to_csv("facts.csv", index=False)
def peru(question):
    return "Lima"
study = sayso.connect().create_study("sets", "distinct")
study.add_items(sets)
study.grade()
audit = sayso.audit(peru, facts, probes=0, fail_if="accuracy<0.9")
"""
    )
    assert kernel.value("list(topics['predicted_topic'])") == ["refunds", "delivery"]
    assert kernel.value("sayso.distinct(sets)['predicted_distinct'].tolist()") == [1]
    assert kernel.value("study.table()['predicted_distinct'].tolist()") == [1]
    kept = kernel.value("json.loads(printed('--from', str(audit['id'])))")
    assert kernel.value("audit") | {"checks": []} == kept
    assert kernel.value("[audit['accuracy']['value'], audit.passed]") == [0.5, False]
    assert "failed its gate" in kernel.value("audit._repr_html_()")

    shown = kernel.run("sayso.audit(lambda question: 1 / 0, facts, probes=0)")
    assert ["ZeroDivisionError" in part["evalue"] for part in shown if "evalue" in part] == [True]
    assert kernel.value("len(sayso.connect().call('GET', 'audits')['results'])") == 1
