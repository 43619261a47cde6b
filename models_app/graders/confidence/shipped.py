"""What ships for tone. `build.py` makes the files."""

from pathlib import Path

from models_app.pretrained import SMALL_MULTILINGUAL_ENCODER

ENCODER = SMALL_MULTILINGUAL_ENCODER
PHRASE_WEIGHTS = Path(__file__).with_name("weights.json")
VOCABULARY = Path(__file__).with_name("vocabulary.json")
HEAD = Path(__file__).with_name("head.safetensors")
SHIPPED_FILES = (PHRASE_WEIGHTS, VOCABULARY, HEAD)
