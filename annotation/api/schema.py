"""Adds the annotator's calls to the OpenAPI schema, which finds only DRF's views by itself."""

from importlib.resources import files
from typing import Any

import yaml


def add_annotator_calls(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    calls = yaml.safe_load(files(__package__).joinpath("annotating.yaml").read_text("utf-8"))
    result["paths"] = calls | result["paths"]
    return result
