"""Reads ParlAI's text format: a line an exchange, of tab-separated key:value pairs."""

import re
from collections.abc import Iterator

from annotation.files.rows import Row, error_at, quote
from annotation.files.source import Text, bounded_lines
from annotation.files.tables import check_text

START = re.compile(r"\s*(?:\w+:[^\t\r\n]*\t)*text:[^\t\r\n]*\t(?:\w+:[^\t\r\n]*\t)*\w+:")


def read_parlai(text: Text) -> Iterator[Row]:
    """A row for each episode, with its turns as `messages`."""
    text.source.check_rows(text.lines, "lines")
    file = text.source.label
    episode = None
    with text.open() as stream:
        for number, line in enumerate(bounded_lines(stream, text.source), 1):
            pairs = {}
            for cell in filter(str.strip, line.rstrip("\r\n").split("\t")):
                key, colon, value = cell.partition(":")
                if not colon:
                    raise error_at(file, number, f"{quote(cell)} is not key:value.")
                pairs[key.strip()] = value.strip()
            if not pairs:
                continue
            episode = episode or Row({"messages": []}, number, file)
            # The labels are alternative replies, of which the first is the one that was given.
            reply = (pairs.get("labels") or pairs.get("eval_labels") or "").partition("|")[0]
            for role, said in (("user", pairs.get("text", "")), ("assistant", reply)):
                check_text(Row({}, number, file), "text", said)
                content = said.replace("\\n", "\n").replace("\\t", "\t").replace("__PIPE__", "|")
                episode.values["messages"].append({"role": role, "content": content})
            if pairs.get("episode_done", "").strip().lower() in ("true", "1"):
                yield episode
                episode = None
    if episode:
        yield episode
