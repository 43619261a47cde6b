"""Fixtures that make topics quick to test."""

import pytest

from models_app.topics.method import DEFAULT_MODELS


@pytest.fixture
def small_encoder(monkeypatch):
    monkeypatch.setitem(DEFAULT_MODELS, "default", "sentence-transformers/all-MiniLM-L6-v2")
