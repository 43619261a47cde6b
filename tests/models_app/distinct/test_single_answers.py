"""A set of one answer is neither consistent nor inconsistent."""

import json

from click.testing import CliRunner

from models_app.file_commands.distinct import command


def test_the_command_gives_no_count_for_one_answer(tmp_path):
    sets = (["Oslo."], ["Oslo.", "Oslo."])
    file = tmp_path / "sets.jsonl"
    file.write_text("\n".join(json.dumps({"questions": ["Where?"], "answers": s}) for s in sets))
    one, two = map(json.loads, CliRunner().invoke(command, [str(file)]).stdout.splitlines())
    assert (one["predicted_distinct"], two["predicted_distinct"]) == (None, 1)
    assert one["reason"]
