"""The LaTeX tables, compiled by pdfLaTeX as part of a paper."""

import re
import shutil
import subprocess

import pytest

from analysis.estimate import Estimate
from reports import stored
from reports.document.blocks import document, notice, table
from reports.document.latex import to_latex
from reports.document.latex_text import escape, romanised
from reports.study.asked import Asked
from tests.conftest import lacking
from tests.reports.releases import judge_sample, two_releases, weeks
from tests.reports.studies import add_run, careful, generous, two_bots, vote_on, with_votes

ODD = [
    r"\input{x} 50% & $_^~#{} <a|b> ^^5cinput",
    "[1] *starred* \"quoted\" `tick` --flag !` ?` '' ,,",
    "Art › Music · ±3 × −2 ≥ 1",
    "Привет, 你好世界 こんにちは Ελληνικά नमस्ते",
    "مرحبا بالعالم \u202eשלום עולם",
    "👍🏽 👨‍👩‍👧 ☃\ufe0f \ue000 \U0001fae8",
    "Zażółć gęślą, Þórður, Tiếng Việt, cafe\u0301, «ß»",
    "two\n\nparagraphs\tand\0\x7f\u2028more",
    "W" * 400,
    "aж" * 100,
    "語" * 3000,
    "hf:meta-llama/Meta-Llama-3.1-405B-Instruct-FP8@0e9e39f249a16976918f6564b8830bc894c89659",
]


def compile_in_a_paper(folder, tables, options):
    if not shutil.which("pdflatex"):
        lacking("pdfLaTeX is not installed. On Debian it comes with texlive-latex-recommended.")
    (folder / "tables.tex").write_text(tables, encoding="utf-8")
    (folder / "paper.tex").write_text(
        rf"\documentclass[{options}]{{article}}\usepackage{{booktabs,graphicx}}"
        r"\begin{document}Our results.\input{tables}\end{document}"
    )
    command = ["pdflatex", "-interaction=batchmode", "-halt-on-error", "-no-shell-escape", "paper"]
    done = subprocess.run(command, cwd=folder, capture_output=True, timeout=120)
    log = (folder / "paper.log").read_text(errors="replace")
    assert done.returncode == 0, log[-2000:]
    assert not re.findall(r"(?:Overfull|Float too large|Missing character).*\n.*", log)
    labels = re.findall(r"\\newlabel\{(tab:.*?)\}", (folder / "paper.aux").read_text())
    assert len(set(labels)) == len(labels) == tables.count(r"\begin{table") > 0


def confidence():
    study = two_bots(20)
    add_run(study, generous)
    vote_on(study, study.items.all(), careful)
    study.votes.update(comment=ODD[3])
    return stored.compute(study)


def decision():
    study = two_releases(0.6, 0.8, questions=60)
    judge_sample(study, 40)
    return stored.compute(study, Asked(bot="new", against="old", by="area"))


def trend():
    study = weeks(lambda week: 0.8, lambda week: 0.2, count=30, each=6)
    judge_sample(study, 90)
    return stored.compute(study, Asked(by="time", every="week"))


@pytest.mark.django_db
@pytest.mark.slow
@pytest.mark.parametrize(
    "of", [confidence, "topic", "distinct", "compare", "rubric", decision, trend]
)
def test_a_report_compiles_and_fits_a_paper_of_one_column_or_two(of, tmp_path):
    report = of() if callable(of) else stored.compute(with_votes(of))
    for options in ("twocolumn", "11pt"):
        compile_in_a_paper(tmp_path, to_latex(report.document), options)


@pytest.mark.parametrize("options", ["twocolumn", "12pt"])
def test_any_text_and_any_size_of_table_compiles_and_fits(options, tmp_path):
    figure = Estimate(0.5, 0.4, 0.6, 100, "people")
    letters = [chr(code) for code in (*range(32, 0x250), *range(0x2010, 0x2030), 0x20AC)]
    blocks = [
        notice(" ".join(ODD), "warning"),
        *(table(odd, ["Bot", odd], [[odd, figure]], note=odd) for odd in ODD),
        table("Wide", ["Bot", *ODD], [[odd, *[figure] * len(ODD)] for odd in ODD]),
        table("Long", ["Row", "Figure"], [[f"row {n}.", figure] for n in range(300)]),
        table("Long", ["Letters"], [["".join(letters[n::30])] for n in range(30)]),
        table("Empty", ["Bot"], []),
    ]
    tables = to_latex(document("研究\n" + ODD[0], "", blocks))
    compile_in_a_paper(tmp_path, tables, options)
    assert all(tables.count(f"row {n}. &") == 1 for n in range(300))


def test_each_part_of_a_wide_table_names_its_rows_and_keeps_their_n():
    figures = [Estimate(n / 100, 0, 1, 77, "people") for n in range(30)]
    wide = table("Shares", ["Bot", *(f"Topic {n}" for n in range(30))], [["owl", *figures]])
    tables = to_latex(document("My study", "", [wide]))
    parts = tables.count(r"\begin{table")
    assert tables.count("owl &") == tables.count("& 77 ") == parts > 1
    assert all(tables.count(f"}}{n}.0\\%") == 1 for n in range(30))
    assert r"\label{tab:my-study:shares}" in tables


def test_other_scripts_are_kept_beside_their_latin_spelling():
    assert escape("Café Привет мир!") == r"Café \saysotext{Привет мир}{Privet mir}!"
    assert romanised("👍 你好") == ":thumbsup: NiHao"
    assert escape("a--b") == r"a-\kern0pt{}-b"
