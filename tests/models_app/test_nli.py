import numpy as np
import pytest
import torch

from analysis.errors import InputError
from models_app import deberta, device, linear, nli
from models_app.nli import CONTRADICTION, ENTAILMENT, load_nli
from models_app.pretrained import MULTILINGUAL_NLI, REVISIONS, pinned

WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *"abcdefgh"]
LABELS = {0: "contradiction", 1: "entailment", 2: "neutral"}
DEBERTA = {
    "relative_attention": True,
    "share_att_key": True,
    "position_buckets": 16,
    "pos_att_type": ["p2c", "c2p"],
    "norm_rel_ebd": "layer_norm",
    "position_biased_input": False,
    "type_vocab_size": 0,
    "pooler_hidden_size": 32,
}


def small_model(folder, kind, labels=LABELS, **options):
    import transformers

    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(
        kind,
        vocab_size=len(WORDS),
        hidden_size=32,
        num_hidden_layers=3,
        num_attention_heads=4,
        intermediate_size=48,
        initializer_range=0.3,
        id2label=labels,
        **options,
    )
    model = transformers.AutoModelForSequenceClassification.from_config(config).eval()
    model.save_pretrained(folder)
    vocabulary = {word: n for n, word in enumerate(WORDS)}
    transformers.BertTokenizer(vocab=vocabulary).save_pretrained(folder)
    return model


@pytest.fixture
def float32(monkeypatch):
    found = device.hardware()
    plain = device.Hardware(found.device, torch.float32, found.name, 96, 640)
    for module in (device, linear, deberta):
        monkeypatch.setattr(module, "hardware", lambda: plain)


def test_a_default_is_pinned_and_a_revision_can_be_named(tmp_path):
    assert pinned(MULTILINGUAL_NLI) == (MULTILINGUAL_NLI, REVISIONS[MULTILINGUAL_NLI])
    assert pinned(f"{MULTILINGUAL_NLI}@v2") == (MULTILINGUAL_NLI, "v2")
    assert pinned("some/model") == ("some/model", "main")
    (tmp_path / "a@b").mkdir()
    assert pinned(str(tmp_path / "a@b"))[0] == str(tmp_path / "a@b")


@pytest.mark.model
@pytest.mark.parametrize(("kind", "options"), [("deberta-v2", DEBERTA), ("bert", {})])
def test_the_fast_pass_gives_the_librarys_numbers(tmp_path, monkeypatch, float32, kind, options):
    stock = small_model(tmp_path, kind, **options)
    monkeypatch.setattr(nli, "CHUNK", 3)
    loaded, random = load_nli(str(tmp_path)), np.random.default_rng(0)
    pairs = [(" ".join(random.choice(WORDS[5:], n)), "a b") for n in (1, 300, 7, 40, 600, 8)]
    inputs = loaded.tokenizer(
        *map(list, zip(*pairs, strict=True)),
        padding=True,
        truncation=True,
        max_length=512,
        return_tensors="pt",
    )
    with torch.inference_mode():
        expected = stock(**inputs, output_hidden_states=True)
    assert loaded.logits(pairs) == pytest.approx(expected.logits[:, [1, 2, 0]].numpy(), abs=1e-3)
    real = inputs["attention_mask"].bool().numpy()
    for layer in (1, 3):
        states = expected.hidden_states[layer].numpy()
        assert np.allclose(loaded.hidden(inputs, layer)[real], states[real], atol=1e-3)


@pytest.mark.model
def test_a_classifier_of_something_else_is_refused(tmp_path):
    small_model(tmp_path, "bert", {0: "LABEL_0", 1: "LABEL_1"})
    with pytest.raises(InputError, match="not an NLI model"):
        load_nli(str(tmp_path))


@pytest.mark.model
@pytest.mark.parametrize(
    ("classes", "expected"),
    [
        (lambda yes, no: [no, yes], {0: CONTRADICTION, 1: ENTAILMENT}),
        (lambda yes, no: [yes, no], {0: ENTAILMENT, 1: CONTRADICTION}),
        (lambda yes, no: [yes - no], {0: CONTRADICTION, 1: ENTAILMENT}),
    ],
)
def test_a_support_models_unnamed_classes_are_told_apart(monkeypatch, classes, expected):
    real = load_nli()
    head = real.model.head

    def two_classes(states):
        logits = head(states)
        return torch.stack(classes(logits[:, 0], logits[:, 1:].logsumexp(1)), 1)

    monkeypatch.setattr(real.model, "head", two_classes)
    assert nli._tried_columns(real, 2) == expected
