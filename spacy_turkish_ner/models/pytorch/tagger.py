"""The whole network: word encoder, context layer, shared layer and a head for each corpus."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ...archive import report_damage
from ...arrays import deduplicate_strings
from ...inference.tags import TagScheme
from ...inference.weights import NetworkWeights
from ...inference.words import Batch, Words
from .context import ContextEncoder
from .encoders import WordEncoder
from .head import Head
from .layer import Layer, apply_dropout, convert_to_tensor, create_linear, iterate_members
from .static_vectors import StaticVectors
from .threads import limit_to_one_thread


class BatchFeatures(NamedTuple):
    """A batch without its strings.

    word_features (Any): The word encoder's input for the distinct words.
    word_indices (np.ndarray): The index of each token among those words.
    lengths (np.ndarray): The length of each sequence.
    """

    word_features: Any
    word_indices: np.ndarray
    lengths: np.ndarray


class SequenceTagger(Layer):
    """The torch module of `Tagger.v1`, whose arguments `build_tagger` documents."""

    saved_keys = {
        "encoder": "encoder",
        "context": "context",
        "shared": "shared",
        "shortcut": "shortcut",
        "head_modules": "heads",
    }

    def __init__(
        self,
        *,
        encoder: WordEncoder,
        context: ContextEncoder,
        shared_width: int,
        shared_output: bool,
        shortcut: bool,
        crf: bool,
    ) -> None:
        super().__init__()
        self.encoder = encoder
        self.context = context
        self.shared_width = shared_width
        self.shares_output = shared_output
        self.use_shortcut = shortcut
        self.use_crf = crf
        self.heads: dict[str, Head] = {}

    @property
    def head_labels(self) -> dict[str, list[str]]:
        """The labels of each head."""
        return {name: head.scheme.labels for name, head in self.heads.items()}

    @property
    def tag_count(self) -> int:
        """The width of the emissions."""
        return sum(head.scheme.size for head in self.heads.values())

    def get_columns(self, head: str) -> slice:
        """Locate one head's tags in the emissions.

        head (str): The head's name.
        RETURNS (slice): Its columns.
        """
        sizes = [other.scheme.size for other in self.heads.values()]
        index = list(self.heads).index(head)
        return slice(sum(sizes[:index]), sum(sizes[: index + 1]))

    def load_weights(self, weights: NetworkWeights) -> None:
        """Allocate the parameters, and fill them.

        weights (NetworkWeights): The values. Without arrays, the parameters are random.
        """
        if not weights.arrays:
            self._create_weights(weights.head_labels)
            return
        # The initial values are overwritten, so they must not consume the host's random numbers.
        with (
            report_damage("The recognizer's archive"),
            torch.random.fork_rng(devices=[]),
            limit_to_one_thread(),
            torch.no_grad(),
        ):
            for key, member in iterate_members(self):
                if isinstance(member, StaticVectors):
                    member.vectors = weights.vectors[key]
            self._create_weights(weights.head_labels)
            for key, member in iterate_members(self):
                if isinstance(member, Tensor):
                    member.copy_(torch.from_numpy(weights.arrays[key].reshape(member.shape)))
            for member in self.modules():
                if isinstance(member, StaticVectors) and member.trainable:
                    member.trainable_rows.mul_(member.scale)

    def export_weights(self, config: dict[str, Any]) -> NetworkWeights:
        """Copy the parameters to the CPU.

        config (dict[str, Any]): The config block of this architecture.
        RETURNS (NetworkWeights): The copy.
        """
        weights = NetworkWeights(config, self.head_labels, {}, {})
        for key, member in iterate_members(self):
            if isinstance(member, Tensor):
                weights.arrays[key] = member.detach().cpu().numpy().copy()
            elif isinstance(member, StaticVectors):
                weights.vectors[key] = member.export_vectors()
        return weights

    def add_labels(self, labels: Mapping[str, Iterable[str]]) -> bool:
        """Add heads, and labels to heads. What has been learnt is kept.

        labels (Mapping[str, Iterable[str]]): The labels that each head must have.
        RETURNS (bool): Whether any head changed.
        """
        merged = self.head_labels
        for name, new_labels in labels.items():
            merged[name] = sorted({*merged.get(name, ()), *new_labels})
        if self.shares_output:
            merged = dict.fromkeys(merged, sorted(set(chain(*merged.values()))))
        if merged == self.head_labels:
            return False
        self.replace_heads(merged)
        return True

    def replace_heads(self, head_labels: Mapping[str, Sequence[str]]) -> None:
        """Leave exactly these heads. Each starts from the old head of its name, if there is one.

        head_labels (Mapping[str, Sequence[str]]): The labels of each head.
        """
        device, output, heads = next(self.context.parameters()).device, None, {}
        for name, labels in head_labels.items():
            scheme = TagScheme(sorted(labels))
            if output is None or not self.shares_output:
                output = create_linear(self.width, scheme.size).to(device)
            heads[name] = Head(output=output, scheme=scheme, use_crf=self.use_crf)
            if name in self.heads:
                heads[name].copy_weights_from(self.heads[name])
        self.heads = heads
        self.head_modules = nn.ModuleList(heads.values())

    @torch.no_grad()
    def embed_words(self, words: Sequence[str]) -> np.ndarray:
        """Run the word encoder alone.

        words (Sequence[str]): Words as they were typed.
        RETURNS (np.ndarray): [words, width].
        """
        return self.encoder(self.encoder.extract_features(Words(words)), 0.0).cpu().numpy()

    def extract_features(self, batch: Batch) -> BatchFeatures:
        """Do the work on strings, once for each distinct word.

        batch (Batch): The sequences.
        RETURNS (BatchFeatures): The input of `forward`.
        """
        words, word_indices = deduplicate_strings(batch.words)
        word_features = self.encoder.extract_features(Words(words))
        return BatchFeatures(word_features, word_indices, batch.lengths)

    def forward(self, features: BatchFeatures, dropout: float) -> Tensor:
        """Compute the emissions.

        features (BatchFeatures): The result of `extract_features`.
        dropout (float): The dropout rate.
        RETURNS (Tensor): [tokens, tags], with the tags of all heads side by side.
        """
        vectors = self.encoder(features.word_features, dropout)
        word_indices = convert_to_tensor(features.word_indices, vectors.device)
        tokens = apply_dropout(vectors.index_select(0, word_indices), dropout)
        hidden = apply_dropout(self.context(tokens, features.lengths), dropout)
        if self.shared:
            hidden = self.shared(hidden)
        if self.shortcut:
            hidden = hidden + self.shortcut(tokens)
        if self.shared:
            hidden = hidden.relu()
        return torch.cat([head.output(hidden) for head in self.heads.values()], dim=1)

    def _create_weights(self, head_labels: Mapping[str, Sequence[str]]) -> None:
        word_width = self.encoder.create_weights()
        context_width = self.context.create_weights(word_width)
        self.width = self.shared_width or context_width
        self.shared = create_linear(context_width, self.width) if self.shared_width else None
        self.shortcut = create_linear(word_width, self.width) if self.use_shortcut else None
        self.replace_heads(head_labels)
