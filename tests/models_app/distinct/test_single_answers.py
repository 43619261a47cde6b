"""A set without two answers that were read is neither consistent nor inconsistent."""

import json
import subprocess
import sys

from click.testing import CliRunner

from analysis.errors import INSTALL_MODELS
from models_app.file_commands.distinct import command


def test_the_command_gives_no_count_for_one_answer(tmp_path):
    sets = (["Oslo."], ["Oslo.", "Oslo."])
    file = tmp_path / "sets.jsonl"
    file.write_text("\n".join(json.dumps({"questions": ["Where?"], "answers": s}) for s in sets))
    one, two = map(json.loads, CliRunner().invoke(command, [str(file)]).stdout.splitlines())
    assert (one["predicted_distinct"], two["predicted_distinct"]) == (None, 1)
    assert one["reason"]


def test_without_the_models_extra_each_set_is_null_with_the_reason(tmp_path):
    file = tmp_path / "sets.jsonl"
    file.write_text(json.dumps({"questions": ["Where?"], "answers": ["Oslo.", "Lima."]}))
    hide = "import sys; sys.modules.update(transformers=None, torch=None)"
    code = f"{hide}; from sayso.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", code, "distinct", file], capture_output=True)
    row = json.loads(done.stdout)
    assert (row["predicted_distinct"], row["predicted_clusters"]) == (None, [None, None])
    assert row["reason"] == INSTALL_MODELS
    assert b"Answers not read: 2" in done.stderr
