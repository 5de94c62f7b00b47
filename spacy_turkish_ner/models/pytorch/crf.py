"""pytorch-crf's CRF, with forbidden BILUO transitions and partly labelled sequences."""

import torch
from torch import Tensor
from torchcrf import CRF

from ...inference.tags import UNKNOWN, TagScheme

_FORBIDDEN = -1e4
# Keeps an impossible path from turning the loss into infinity.
_EPSILON = 1e-30


class BiluoCRF(CRF):
    """A CRF whose forbidden transitions start far below the others, and get no gradient.

    scheme (TagScheme): The tags.
    """

    def __init__(self, scheme: TagScheme) -> None:
        super().__init__(scheme.size)
        allowed_masks = scheme.get_allowed_transitions()
        with torch.no_grad():
            for scores, allowed in zip(self.get_scores(), allowed_masks, strict=True):
                scores.copy_(torch.from_numpy(~allowed) * _FORBIDDEN)

    def get_scores(self) -> tuple[Tensor, Tensor, Tensor]:
        """RETURNS (tuple[Tensor, Tensor, Tensor]): The start, step and end transitions."""
        return self.start_transitions, self.transitions, self.end_transitions

    def compute_loss(self, emissions: Tensor, tags: Tensor, mask: Tensor) -> Tensor:
        """Compute the negative log-likelihood of all paths that agree with the known tags.

        emissions (Tensor): [steps, sequences, tags].
        tags (Tensor): [steps, sequences]. An UNKNOWN tag may be any tag.
        mask (Tensor): [steps, sequences], true where there is a token.
        RETURNS (Tensor): The sum over sequences.
        """
        unknown = tags == UNKNOWN
        if not unknown.any():
            return -self(emissions, tags, mask)
        possible = unknown[..., None] | (
            tags[..., None] == torch.arange(self.num_tags, device=tags.device)
        )
        both = torch.cat([emissions, emissions.masked_fill(~possible, _FORBIDDEN)], dim=1)
        all_paths, agreeing_paths = self._compute_normalizer(both, mask.repeat(1, 2)).chunk(2)
        return (all_paths - agreeing_paths).sum()

    def _compute_normalizer(self, emissions: Tensor, mask: Tensor) -> Tensor:
        """The library's result by matrix products, with no exponential for each pair of tags."""
        peaks = emissions.detach().amax(dim=2, keepdim=True)
        weights = ((emissions - peaks).exp() + _EPSILON).unbind()
        transitions = self.transitions.exp()
        incoming = self.start_transitions.exp()
        states, scales = [], []
        for weight in weights:
            state = incoming * weight
            scales.append(state.detach().sum(dim=1, keepdim=True))
            states.append(state / scales[-1])
            incoming = states[-1] @ transitions
        sequence_indices = torch.arange(mask.shape[1], device=mask.device)
        last = torch.stack(states)[mask.sum(dim=0) - 1, sequence_indices]
        log_scale = ((torch.stack(scales).log() + peaks).squeeze(2) * mask).sum(dim=0)
        return log_scale + (last @ self.end_transitions.exp() + _EPSILON).log()
