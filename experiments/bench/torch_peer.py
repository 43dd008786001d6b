"""The paper's training step in stock PyTorch. It reads padding as words, which is faster."""

from typing import Any

import numpy as np
import torch
from torch.nn.functional import cross_entropy, dropout

from wsd_blstm import Config
from wsd_blstm.text.vocabulary import DROPPED, PAD, Inputs


def create_step(config: Config, vocabulary_size: int, sense_counts: Any, attention: bool) -> Any:
    """Return a function that trains on one batch, and returns its metrics."""
    torch.set_flush_denormal(True)  # or vanishing gradients would slow the backward pass
    embedding = torch.nn.Embedding(vocabulary_size, config.vector_size)
    lstms = {s: torch.nn.LSTM(config.vector_size, config.lstm_units) for s in ("left", "right")}
    scorer = torch.nn.Linear(config.lstm_units, 1, bias=False)
    hidden = torch.nn.Linear(2 * config.lstm_units, config.hidden_units)
    softmax_shape = len(sense_counts), max(sense_counts), config.hidden_units + 1
    softmax = torch.nn.Parameter(config.init_scale * torch.rand(softmax_shape))
    modules = torch.nn.ModuleList([embedding, *lstms.values(), scorer, hidden])
    weights = [softmax, *modules.parameters()]
    optimizer = torch.optim.SGD(weights, lr=0.1, momentum=config.momentum)

    def encode_context(words: np.ndarray, lstm: Any, sigma: Any) -> Any:
        ids = torch.from_numpy(words.T)
        x = embedding(ids.masked_fill(torch.rand(ids.shape) < config.dropword, DROPPED))
        x = x + torch.randn_like(x) * (config.input_noise * sigma)
        outputs, (h, _) = lstm(dropout(x, config.embedding_dropout))
        if attention:
            scores = scorer(outputs).masked_fill(ids[..., None] == PAD, -1e9)
            return (scores.softmax(0) * outputs).sum(0)
        return h[0]

    def run_step(inputs: Inputs, targets: np.ndarray) -> dict[str, float]:
        table = embedding.weight.detach()
        sigma = torch.sqrt((table * table).mean(0) - table.mean(0) ** 2)
        h = torch.hstack([encode_context(inputs[side], lstms[side], sigma) for side in lstms])
        a = dropout(hidden(dropout(h, config.lstm_dropout)), config.hidden_dropout)
        senses = softmax[torch.from_numpy(inputs["lemma"])]
        logits = (senses[..., :-1] @ a[..., None])[..., 0] + senses[..., -1]
        loss = cross_entropy(logits, torch.from_numpy(targets))
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights, config.clip_norm)
        optimizer.step()
        return {"loss": loss.item()}

    return run_step
