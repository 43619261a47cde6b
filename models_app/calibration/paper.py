"""The calibrator of Mielke et al. (2022), "Reducing conversational agents' overconfidence".

The bot's top hidden states over question and answer go through a linear layer of 256 and GELU, a
maximum over the tokens, and a small MLP.
"""

import copy
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import load_file, save_file

from analysis.calibration import log_loss
from analysis.progress import Progress, silent
from models_app.calibration.evidence import Evidence
from models_app.device import hardware, in_batches

WIDTH = 256
BATCH = 64
MAX_EPOCHS = 30
PATIENCE = 3  # Epochs without a better validation loss.


def network(width: int) -> torch.nn.ModuleDict:
    nn = torch.nn
    head = nn.Sequential(nn.Linear(WIDTH, WIDTH), nn.GELU(), nn.Linear(WIDTH, 1))
    layers = {"token": nn.Sequential(nn.Linear(width, WIDTH), nn.GELU()), "head": head}
    return nn.ModuleDict(layers).to(hardware().device)


def _logits(net: torch.nn.ModuleDict, evidence: Sequence[Evidence]) -> torch.Tensor:
    states = [one.states for one in evidence if one.states is not None]
    device = hardware().device
    tokens = net["token"](torch.from_numpy(np.concatenate(states)).to(device).float())
    owners = torch.from_numpy(np.repeat(np.arange(len(states)), [len(s) for s in states]))
    pooled = tokens.new_zeros(len(states), WIDTH).scatter_reduce(
        0, owners.to(device)[:, None].expand_as(tokens), tokens, "amax", include_self=False
    )
    return net["head"](pooled)[:, 0]


def predict(net: torch.nn.ModuleDict, evidence: Sequence[Evidence]) -> NDArray[np.float64]:
    batches = in_batches(evidence, lambda batch: _logits(net, batch))
    with torch.no_grad():
        return np.array([chance for logits in batches for chance in logits.sigmoid().tolist()])


def fit(
    evidence: Sequence[Evidence],
    correct: Sequence[bool],
    validation: tuple[Sequence[Evidence], Sequence[bool]],
    seed: int,
    progress: Progress = silent,
) -> tuple[torch.nn.ModuleDict, dict[str, list[float]]]:
    """The network at its best validation loss, and the losses of each epoch."""
    pairs = list(zip(evidence, correct, strict=True))
    torch.manual_seed(seed)
    net = network(next(one.states.shape[1] for one in evidence if one.states is not None))
    optimizer = torch.optim.AdamW(net.parameters(), lr=5e-4)
    losses: dict[str, list[float]] = {"training": [], "validation": []}

    def step(batch: Sequence[tuple[Evidence, bool]]) -> float:
        optimizer.zero_grad()
        logits = _logits(net, [one for one, _ in batch])
        targets = logits.new_tensor([y for _, y in batch])
        loss = torch.nn.functional.binary_cross_entropy_with_logits(logits, targets)
        loss.backward()
        optimizer.step()
        return float(loss.item()) * len(batch)

    best, best_epoch = net, 0
    for epoch in range(MAX_EPOCHS):
        progress(epoch, MAX_EPOCHS, "Training the paper’s network")
        shuffled = [pairs[index] for index in torch.randperm(len(pairs))]
        losses["training"].append(sum(in_batches(shuffled, step, BATCH)) / len(pairs))
        losses["validation"].append(log_loss(predict(net, validation[0]), validation[1]))
        if losses["validation"][-1] == min(losses["validation"]):
            best, best_epoch = copy.deepcopy(net), epoch
        elif epoch - best_epoch >= PATIENCE:
            break
    return best, losses


def save(net: torch.nn.ModuleDict, path: Path) -> None:
    save_file(net.state_dict(), path)


def load(path: Path) -> torch.nn.ModuleDict:
    weights = load_file(path)
    net = network(weights["token.0.weight"].shape[1])
    net.load_state_dict(weights)
    return net
