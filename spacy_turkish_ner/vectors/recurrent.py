"""Encodes short sequences, such as a word's characters or morphs, with a BiLSTM."""

from typing import cast

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import PackedSequence, pack_padded_sequence


def compute_final_states(lstm: nn.LSTM, inputs: Tensor, lengths: np.ndarray) -> Tensor:
    """Run a BiLSTM and concatenate the final states of its two directions.

    lstm (nn.LSTM): A bidirectional LSTM of one layer.
    inputs (Tensor): [items, width], sequence after sequence.
    lengths (np.ndarray): The length of each sequence, at least 1.
    RETURNS (Tensor): [sequences, 2 * hidden_size].
    """
    # Packing the item indices avoids a padded copy of the inputs.
    indices = torch.from_numpy(np.arange(lengths.max())[:, None] + lengths.cumsum() - lengths)
    packed = pack_padded_sequence(indices, torch.from_numpy(lengths), enforce_sorted=False)
    data_indices, sorted_indices = (
        cast(Tensor, one).to(inputs.device) for one in (packed.data, packed.sorted_indices)
    )
    _, (states, _) = lstm(PackedSequence(inputs[data_indices], packed.batch_sizes, sorted_indices))
    return torch.cat([states[0], states[1]], dim=1)
