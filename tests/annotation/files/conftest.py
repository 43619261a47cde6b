import json

import pytest


@pytest.fixture
def write(tmp_path):
    """Saves bytes, text, or a list of records as JSON Lines, and gives the path."""

    def save(content, name="file.csv"):
        if isinstance(content, list):
            content = "".join(json.dumps(record) + "\n" for record in content)
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save
