"""Calibrates and controls a bot on TriviaQA by the two commands, with their time and memory.

python -m benchmarks.calibration SHARED_FOLDER [BOT]
"""

import json
import os
import resource
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.processes import ROOT, SAYSO

BOT = "hf:HuggingFaceTB/SmolLM2-360M-Instruct"


def main(shared: str, bot: str = BOT) -> None:
    questions = Path(shared).resolve() / "data/triviaqa/dev.jsonl"
    results: dict[str, Any] = {}
    # A new data folder, so that no answer is left over from an earlier run.
    with TemporaryDirectory() as home:
        for command in ("calibrate", "control"):
            start = time.perf_counter()
            printed = subprocess.check_output(
                [*SAYSO, command, "--bot", bot, "--questions", questions, "--save", f"{home}/run"],
                cwd=ROOT,
                env=os.environ | {"SAYSO_HOME": home},
            )
            results[command] = json.loads(printed) | {"seconds": round(time.perf_counter() - start)}
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    results["cpu_seconds"] = round(used.ru_utime + used.ru_stime)
    results["peak_gb"] = round(used.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9, 1)
    print(json.dumps(results, indent=2))


if __name__ == "__main__":
    main(*sys.argv[1:])
