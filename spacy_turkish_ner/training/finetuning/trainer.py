"""The optimization loop. It uses torch directly, for a learning rate per layer and soft targets."""

import random
from collections.abc import Sequence

import numpy as np
import torch
from tqdm import trange

from ...annotations import DEFAULT_HEAD
from ...models.pytorch.encoders import HashedAffixes
from ...models.pytorch.tagger import SequenceTagger
from ..seeding import use_random_seed
from .batches import BATCH_WORD_COUNT, create_noisy_batch, sample_batches
from .corpus import TaggedSequence
from .rehearsal import Rehearsal
from .word_rows import unfreeze_word_rows

_EPOCHS = 10
_MIN_STEPS = 300
_MAX_STEPS = 5000
_WARMUP_STEPS = 20
# By submodule. The layers that see one word must learn features for labels that are not names.
_LEARN_RATES = {
    "encoder": 0.003,
    "shortcut": 0.003,
    "context": 0.001,
    "shared": 0.001,
    "head_modules": 0.01,
}
_ROW_LEARN_RATE = 0.003
_DROPOUT = 0.2
_NOISE_RATE = 0.15
_SEED = 0


def train_tagger(
    tagger: SequenceTagger, sequences: Sequence[TaggedSequence], teacher: SequenceTagger | None
) -> None:
    """Train with Adam and linear decay, for a number of steps that follows the data's size.

    tagger (SequenceTagger): The network to train, with one head.
    sequences (Sequence[TaggedSequence]): The training data.
    teacher (SequenceTagger | None): The network whose predictions are to be kept, if any.
    """
    rng = random.Random(_SEED)
    head = tagger.heads[DEFAULT_HEAD]
    lengths = [len(sequence.words) for sequence in sequences]
    step_count = min(max(_EPOCHS * sum(lengths) // BATCH_WORD_COUNT, _MIN_STEPS), _MAX_STEPS)
    batches = sample_batches(sequences, lengths, rng)
    rehearsal = Rehearsal(teacher, head.scheme, sequences, rng) if teacher else None
    for module in tagger.modules():
        # All words share its rows, and it is most of the parameters.
        if isinstance(module, HashedAffixes):
            module.requires_grad_(False)
    parameter_groups = [
        {"params": list(module.parameters()), "lr": _LEARN_RATES[name]}
        for name, module in tagger.named_children()
    ]
    words = {word for sequence in sequences for word in sequence.words}
    with use_random_seed(_SEED), unfreeze_word_rows(tagger, words) as row_offsets:
        optimizer = torch.optim.Adam(
            [*parameter_groups, {"params": [row_offsets], "lr": _ROW_LEARN_RATE}],
            fused=True,
        )
        scheduler = torch.optim.lr_scheduler.LambdaLR(
            optimizer, lambda step: min((step + 1) / _WARMUP_STEPS, 1) * (1 - step / step_count)
        )
        for _ in trange(step_count, desc="Training", leave=False, disable=None):
            texts, tags, _ = zip(*next(batches), strict=True)
            batch = create_noisy_batch(texts, _NOISE_RATE, rng)
            emissions = tagger(tagger.extract_features(batch), _DROPOUT)
            loss = head.compute_loss(emissions, np.concatenate(tags), batch.lengths)
            if rehearsal:
                loss = loss + rehearsal.compute_loss(tagger)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(tagger.parameters(), 5.0)
            optimizer.step()
            scheduler.step()
            optimizer.zero_grad()
    tagger.requires_grad_(True)
