"""Imports many long items and a large export of traces, with the time and peak memory of each.

python -m benchmarks.conversations [--items 100000] [--megabytes 500] [--voters 20] [--mtrag FOLDER]

Each is also run at a tenth of its size. The items are imported while people vote.
With `--mtrag`, that data set also goes out in every format and in again, and is compared.
"""

import json
import random
import resource
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import click

from annotation.files.rows import as_text
from annotation.files.writing import write_jsonl
from benchmarks.annotators import Crowd, latency
from benchmarks.file_runs import Home, throwaway_home
from benchmarks.installation import Machine
from benchmarks.transfer import WORDS

_PROSE = " ".join(random.Random(0).choices(WORDS.split(), k=20_000))


def _text(number: int, length: int) -> str:
    start = number * 7919 % (len(_PROSE) - length)
    return f"{number} {_PROSE[start : start + length]}"


def long_items(count: int) -> Iterator[dict[str, Any]]:
    """About 8 kB each: four earlier turns, and four passages."""
    for n in range(count):
        roles = enumerate(("user", "assistant") * 2)
        yield {
            "id": f"q{n}",
            "context": [{"role": role, "content": _text(n + k, 400)} for k, role in roles],
            "question": _text(n, 100),
            "sources": [{"text": _text(n + k, 1250), "title": f"Page {k}"} for k in range(4)],
            "answer": _text(n, 500),
            "bot": f"bot-{n % 2}",
        }


def _spans(n: int) -> Iterator[dict[str, Any]]:
    """A request's retrieval, call of the model and root, as OpenInference names them."""
    question, answer = _text(n, 100), _text(n, 500)
    passages = {f"retrieval.documents.{k}.document.content": _text(n + k, 900) for k in range(4)}
    call = {"llm.model_name": "bot-1"}
    for place, role, content in (
        ("input_messages.0", "system", _text(n, 3600)),
        ("input_messages.1", "user", question),
        ("output_messages.0", "assistant", answer),
    ):
        call |= {f"llm.{place}.message.role": role, f"llm.{place}.message.content": content}
    root = {"input.value": question, "output.value": answer, "session.id": f"s{n // 4}"}
    for k, (kind, said) in enumerate((("RETRIEVER", passages), ("LLM", call), ("CHAIN", root))):
        attributes = {"openinference.span.kind": kind, **said}
        yield {
            "traceId": f"{n:032x}",
            "spanId": f"{k + 1:016x}",
            "parentSpanId": "" if kind == "CHAIN" else f"{3:016x}",
            "name": kind.lower(),
            "startTimeUnixNano": str((1_800_000_000 + 9 * n + (k + 1) % 3) * 10**9),
            "endTimeUnixNano": str((1_800_000_002 + 9 * n + k) * 10**9),
            "attributes": [{"key": a, "value": {"stringValue": v}} for a, v in attributes.items()],
        }


def write_traces(path: Path, megabytes: int) -> int:
    """One OTLP document on one line, which is the hardest to stream. Returns how many traces."""
    count = 0
    with path.open("wb") as file:
        file.write(b'{"resourceSpans":[{"resource":{},"scopeSpans":[{"spans":[')
        while file.tell() < megabytes * 1_000_000:
            file.write((b"," if count else b"") + ",".join(map(as_text, _spans(count))).encode())
            count += 1
        file.write(b"]}]}]}")
    return count


def _timed_import(
    home: Home, path: Path, expected: int, crowd: Crowd | None = None
) -> dict[str, Any]:
    home.run("study", "create", path.stem, "--task", "rubric")
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    started = time.perf_counter()
    done = home.run("import", path.stem, path)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    assert json.loads(done.output)["items"]["new"] == expected
    voting = {}
    if crowd:
        waits = [seconds for due, seconds in crowd.votes if due >= started]
        voting = {"votes": len(waits), "failed_votes": len(crowd.errors), **latency(waits or [0])}
    return {
        "file": path.name,
        "file_megabytes": round(path.stat().st_size / 1e6),
        "items": expected,
        "seconds": done.seconds,
        "cpu_seconds": round(sum(after[:2]) - sum(before[:2]), 1),
        "megabytes": done.megabytes,
        **voting,
    }


def _round_trips(home: Home, file: Path) -> Iterator[dict[str, Any]]:
    """A spreadsheet has no types, so other columns are compared by their text."""

    def through(slug: str, path: Path) -> list[dict[str, Any]]:
        home.run("study", "create", slug, "--task", "rubric")
        home.run("import", slug, path)
        return [
            json.loads(line)
            for line in home.run("export", slug, "items").output.split("\n")
            if line
        ]

    def texts(rows: list[dict[str, Any]]) -> list[dict[str, str]]:
        return [{k: as_text(v) for k, v in row.items() if as_text(v)} for row in rows]

    given = [json.loads(line) for line in file.read_bytes().splitlines()]
    through("given", file)
    for name in ("jsonl", "csv", "xlsx", "parquet", "label-studio"):
        out = home.folder / f"again.{name.replace('label-studio', 'json')}"
        home.run("export", "given", "items", "--format", name, "--out", out)
        back = through(name, out)
        same = texts(back) == texts(given) if name in ("csv", "xlsx") else back == given
        yield {"format": name, "items": len(back), "unchanged": same}


@contextmanager
def _voting(folder: Path, voters: int) -> Iterator[Crowd]:
    """The site of the same home, where each voter casts a vote a second in another study."""
    installation = Machine(folder.parent, None).installation(folder.name)
    installation.open_study("bench", 2000)
    with (
        installation.site() as site,
        Crowd(installation.annotators(site, "bench", voters), every=1) as crowd,
    ):
        yield crowd


@click.command()
@click.option("--items", "count", default=100_000)
@click.option("--megabytes", default=500)
@click.option("--voters", default=20)
@click.option("--mtrag", type=click.Path(path_type=Path))
def main(count: int, megabytes: int, voters: int, mtrag: Path | None) -> None:
    with throwaway_home() as home:
        for result in _round_trips(home, mtrag / "answers.jsonl") if mtrag else ():
            click.echo(json.dumps(result))
        for size in (count // 10, count) if count else ():
            with (path := home.folder / f"items-{size}.jsonl").open("wb") as file:
                file.writelines(write_jsonl(long_items(size)))
        with _voting(home.folder, voters) if count else nullcontext() as crowd:
            for size in (count // 10, count) if crowd else ():
                path = home.folder / f"items-{size}.jsonl"
                click.echo(json.dumps(_timed_import(home, path, size, crowd)))
                path.unlink()
        for size in (megabytes // 10, megabytes) if megabytes else ():
            path = home.folder / f"traces-{size}.json"
            click.echo(json.dumps(_timed_import(home, path, write_traces(path, size))))
            path.unlink()


if __name__ == "__main__":
    main()
