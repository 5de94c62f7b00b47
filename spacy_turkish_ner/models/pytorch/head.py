"""One corpus's output layer and CRF."""

import numpy as np
import torch
from torch import Tensor, nn

from ...inference.tags import UNKNOWN, TagScheme
from .context import Padding
from .crf import BiluoCRF
from .layer import Layer, convert_to_tensor

# A new tag starts as a less likely O, so that adding a label changes no prediction.
_NEW_TAG_BIAS = -6.0


class Head(Layer):
    """The parameters that belong to one label set.

    output (nn.Linear): Maps the shared layer to emissions.
    scheme (TagScheme): The tags.
    use_crf (bool): Whether the loss is the CRF's. Otherwise it is per token, and the CRF only
        rules out invalid sequences.
    """

    saved_keys = {"output": "output", "crf": "crf"}

    def __init__(self, *, output: nn.Linear, scheme: TagScheme, use_crf: bool) -> None:
        super().__init__()
        self.output = output
        self.scheme = scheme
        self.use_crf = use_crf
        self.crf = BiluoCRF(scheme).to(output.weight.device)

    def compute_loss(self, emissions: Tensor, tags: np.ndarray, lengths: np.ndarray) -> Tensor:
        """Compute the negative log-likelihood of the reference tags.

        emissions (Tensor): [tokens, tags], sequence after sequence.
        tags (np.ndarray): The tag of each token, or UNKNOWN.
        lengths (np.ndarray): The length of each sequence.
        RETURNS (Tensor): The sum over sequences.
        """
        targets = convert_to_tensor(tags, emissions.device)
        if not self.use_crf:
            return nn.functional.cross_entropy(
                emissions, targets, ignore_index=UNKNOWN, reduction="sum"
            )
        mask = torch.ones_like(targets, dtype=torch.bool)
        padding = Padding(lengths, emissions)
        return self.crf.compute_loss(*map(padding.pad_tokens, (emissions, targets, mask)))

    @torch.no_grad()
    def copy_weights_from(self, source: "Head") -> None:
        """Copy what another head has learnt about the labels that both have.

        source (Head): A head on the same shared layer.
        """
        names = self.scheme.names
        pairs = [
            (names.index(name), row)
            for row, name in enumerate(source.scheme.names)
            if name in names
        ]
        rows, source_rows = torch.tensor(pairs).T
        self.output.weight[:] = source.output.weight[source.scheme.outside]
        self.output.bias[:] = source.output.bias[source.scheme.outside] + _NEW_TAG_BIAS
        self.output.weight[rows] = source.output.weight[source_rows]
        self.output.bias[rows] = source.output.bias[source_rows]
        self.crf.start_transitions[rows] = source.crf.start_transitions[source_rows]
        self.crf.end_transitions[rows] = source.crf.end_transitions[source_rows]
        transitions = source.crf.transitions[source_rows[:, None], source_rows]
        self.crf.transitions[rows[:, None], rows] = transitions
