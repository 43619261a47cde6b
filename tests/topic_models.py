"""Fixtures that make topics quick to test."""

import pytest

from models_app.embeddings import SMALL_ENCODER
from models_app.topics.method import DEFAULT_MODELS


@pytest.fixture
def small_encoder(monkeypatch):
    monkeypatch.setitem(DEFAULT_MODELS, "default", SMALL_ENCODER)
