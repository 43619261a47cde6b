"""YAML that guesses no types: `no`, `007` and `1.10` stay as they were written."""

import json
import re
from typing import Any

import yaml

from analysis.errors import InputError

MAX_CHARACTERS = 2_000_000
MAX_DEPTH = 30

_NULLS = ("", "~", "null")
_TYPED = re.compile(r"true|false|-?(0|[1-9][0-9]{0,30})(\.[0-9]+)?([eE][-+]?[0-9]{1,2})?")
# An escaped backslash is matched too, so that its second half starts no escape.
_JSON_ONLY = re.compile(
    r"\\ud[89ab]..\\ud[c-f]..|\\\\|[\x7f-\x9f\u2028\u2029\ufeff]", re.IGNORECASE
)


def load(text: str, *, typed: bool = False) -> Any:
    """Lists, dicts, texts and None. Whoever knows a value's type converts it.

    With `typed`, what JSON would read as a number, true or false is one, unless it is quoted.
    """
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"The YAML is longer than {MAX_CHARACTERS:,} characters.")
    text = _json_as_yaml(text)
    try:
        _check_events(text)
        root = yaml.compose(text, yaml.CBaseLoader)
    except yaml.MarkedYAMLError as error:
        raise _error(error.problem_mark, f"this is not valid YAML ({error.problem})") from error
    except yaml.YAMLError as error:
        raise InputError(f"This is not valid YAML: {error}") from error
    return None if root is None else _plain(root, typed)


def dump(data: Any) -> str:
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=100)


def _json_as_yaml(text: str) -> str:
    """JSON is YAML but for tabs, a few raw characters, and emoji escaped as two halves."""
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return text

    def respell(found: re.Match[str]) -> str:
        character = json.loads(f'"{found[0]}"')
        return f"\\U{ord(character):08x}"

    return _JSON_ONLY.sub(respell, text.replace("\t", " "))


def _check_events(text: str) -> None:
    """Aliases can multiply a small file without limit, and deep nesting overflows the stack."""
    depth = 0
    for event in yaml.parse(text, yaml.CBaseLoader):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH:
            raise _error(event.start_mark, f"this is nested more than {MAX_DEPTH} levels deep")
        if isinstance(event, yaml.AliasEvent):
            raise _error(event.start_mark, "aliases are not read. Quote a text that starts with *")


def _plain(node: yaml.Node, typed: bool) -> Any:
    if isinstance(node, yaml.ScalarNode):
        if typed and not node.style and _TYPED.fullmatch(node.value):
            return json.loads(node.value)
        return None if not node.style and node.value in _NULLS else node.value
    if isinstance(node, yaml.SequenceNode):
        return [_plain(child, typed) for child in node.value]
    mapping: dict[str, Any] = {}
    for key, value in node.value:
        if not isinstance(key, yaml.ScalarNode):
            raise _error(key.start_mark, "a key must be a text")
        if key.value in mapping:
            raise _error(key.start_mark, f"“{key.value}” is given twice")
        mapping[key.value] = _plain(value, typed)
    return mapping


def _error(mark: Any, cause: str) -> InputError:
    return InputError(f"Line {mark.line + 1}, column {mark.column + 1}: {cause}.")


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_text(self, text: str) -> yaml.ScalarNode:
        # Only double quotes keep NEL, which YAML otherwise reads as a line break.
        style = '"' if "\x85" in text else "|" if "\n" in text else None
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _Dumper.represent_text)
