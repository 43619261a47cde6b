"""The model's part of the tone grader: an encoder, and what was fitted on its states."""

import hashlib
import logging
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from uuid import uuid4

import numpy as np
import torch
from safetensors.torch import load_file, save_file

from models_app.embeddings import SentenceEncoder, Vectors, load_encoder, unit
from models_app.graders.answered import Answered
from models_app.graders.confidence.examples import HERE, Example, read_data, sentence_examples
from models_app.graders.confidence.head import Head, fit_head, states_of
from models_app.graders.confidence.kinds import Tone
from models_app.graders.confidence.reply import read_replies, tone_of
from models_app.graders.confidence.shipped import ENCODER, HEAD
from models_app.graders.softmax import Matrix
from models_app.pretrained import pinned

logger = logging.getLogger(__name__)

STRAY_SHARE = 0.2
"""How often a reply is taken to be on another subject, before it is read."""


@dataclass(frozen=True)
class Listener:
    encoder: SentenceEncoder
    head: Head
    refusal: Vectors
    """The mean of the refusals that it was fitted on."""
    subject: Matrix
    """The weights that tell a reply on another subject."""

    def tones(self, answers: Sequence[Answered]) -> list[Tone]:
        replies = read_replies(answers, partial(self.head.hear, self.encoder))
        return [tone_of(reply, self.refusal, self.subject) for reply in replies]

    def save(self, path: Path) -> None:
        own = {"refusal": torch.tensor(self.refusal), "subject": torch.tensor(self.subject)}
        draft = path.with_name(uuid4().hex)
        save_file({k: v.cpu().half() for k, v in (self.head.state_dict() | own).items()}, draft)
        draft.replace(path)


@lru_cache(maxsize=2)
def load_listener(name: str) -> Listener:
    """The shipped head fits only its own encoder. Another gets a head of its own, fitted once."""
    from huggingface_hub.constants import HF_ASSETS_CACHE

    encoder = load_encoder(name)
    if pinned(name) == pinned(ENCODER):
        return _opened(encoder, HEAD)
    seen = encoder.encode([name]).round(2).tobytes()  # The model behind a name can change.
    key = hashlib.sha256(name.encode() + seen + HEAD.read_bytes()).hexdigest()[:32]
    path = Path(HF_ASSETS_CACHE, "sayso", f"{key}.safetensors")
    if path.exists():
        return _opened(encoder, path)
    logger.warning("Fitting tone to “%s”. That takes a few minutes, once.", name)
    listener = fit_listener(encoder, sentence_examples())
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        listener.save(path)
    except OSError as error:
        logger.info("The head is not kept for the next run: %s", error)
    return listener


def _opened(encoder: SentenceEncoder, path: Path) -> Listener:
    tensors = {name: tensor.float() for name, tensor in load_file(path).items()}
    refusal, subject = tensors.pop("refusal").numpy(), tensors.pop("subject").double().numpy()
    head = Head(len(refusal))
    head.load_state_dict(tensors)
    return Listener(encoder, head.eval(), refusal, subject)


def fit_listener(
    encoder: SentenceEncoder, examples: Sequence[Example], answers: Sequence[Answered] = ()
) -> Listener:
    """`answers` keep to their question's subject."""
    head = fit_head(examples, states_of(encoder, [each.text for each in examples]))
    refusals = [each.text for each in examples if each.kinds == ("declines",)]
    refusal = unit(head.hear(encoder, refusals).vectors.mean(axis=0))
    return Listener(encoder, head, refusal, _fit_subject(encoder, head, answers))


def _fit_subject(encoder: SentenceEncoder, head: Head, answers: Sequence[Answered]) -> Matrix:
    """A logistic regression that tells a question's own reply from another question's."""
    from sklearn.linear_model import LogisticRegression

    rng = random.Random(0)
    written = [Answered(question, (), reply) for question, reply in read_data(HERE / "pairs.yaml")]
    # Real answers mostly repeat their question, so the written ones, which do not, count often.
    own = [*answers, *written * 6]
    swapped = [
        replace(one, answer=rng.choice([a.answer for a in own if a.question != one.question]))
        for one in own
    ]
    replies = read_replies([*own, *swapped], partial(head.hear, encoder), thrifty=False)
    strays = np.arange(len(replies)) >= len(own)
    odds = {False: 2 * (1 - STRAY_SHARE), True: 2 * STRAY_SHARE}
    fitted = LogisticRegression(C=30, fit_intercept=False, class_weight=odds, max_iter=1000)
    return np.asarray(fitted.fit([reply.subject for reply in replies], strays).coef_[0])
