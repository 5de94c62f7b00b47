"""The Thinc model of `Tagger.v1`."""

import copy
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from spacy import registry
from spacy.tokens import Doc
from thinc.api import ArgsKwargs, Model, PyTorchWrapper_v2, get_torch_default_device
from thinc.types import Floats2d

from ..archive import Archive, report_damage
from ..inference.decoder import Decoder
from ..inference.encoders import UnsupportedArchitectureError
from ..inference.network import CompiledNetwork
from ..inference.tags import TagScheme
from ..inference.weights import NetworkWeights
from ..inference.windows import Network
from ..inference.words import Batch
from .docs import extract_sequences
from .spec import LayerSpec

if TYPE_CHECKING:
    from .pytorch.tagger import SequenceTagger


class TaggerModel(Model[Sequence[Doc], Floats2d]):
    """Maps documents to emissions [words, tags], with the tags of all heads side by side.

    Loaded weights stay arrays. The model's one layer, a `PyTorchWrapper`, is built when the
    forward pass or `get_tagger` first needs it, so a compiled architecture tags without torch.

    spec (LayerSpec): The `SequenceTagger` to build.
    """

    def __init__(self, spec: LayerSpec) -> None:
        super().__init__("bilstm_crf", _run_forward, attrs={"dropout_rate": 0.0})
        self._spec = spec
        self._weights = NetworkWeights(spec.to_config(), {}, {}, {})  # until the layer is built

    @classmethod
    def from_weights(cls, weights: NetworkWeights) -> "TaggerModel":
        """Create a model of the architecture that the weights name.

        weights (NetworkWeights): A saved network.
        RETURNS (TaggerModel): The model.
        """
        model = registry.resolve({"model": weights.config})["model"]
        model._weights = weights
        return model

    @property
    def config(self) -> dict[str, Any]:
        """The architecture, as a config block."""
        return self._spec.to_config()

    @property
    def head_labels(self) -> dict[str, list[str]]:
        """The labels of each head."""
        return self.get_tagger().head_labels if self.layers else self._weights.head_labels

    def get_tagger(self) -> "SequenceTagger":
        """RETURNS (SequenceTagger): The torch module, which is built at the first call."""
        if not self.layers:
            tagger = self._spec.create_module()
            tagger.load_weights(self._weights)
            self._wrap_tagger(tagger)
            self._weights = NetworkWeights(self.config, {}, {}, {})
        return self.layers[0].shims[0]._model

    def get_weights(self) -> NetworkWeights:
        """RETURNS (NetworkWeights): The current weights, which later updates do not change."""
        return self.get_tagger().export_weights(self.config) if self.layers else self._weights

    def set_weights(self, weights: NetworkWeights) -> None:
        """Replace the architecture and the weights.

        weights (NetworkWeights): A saved network, or an earlier result of `get_weights`.
        """
        self._spec, self._weights = self.from_weights(weights)._spec, weights
        self.layers.clear()

    def add_labels(self, labels: Mapping[str, Iterable[str]]) -> None:
        """Add heads, and labels to heads. What has been learnt is kept.

        labels (Mapping[str, Iterable[str]]): The labels that each head must have.
        """
        tagger = self.get_tagger()
        if tagger.add_labels(labels):
            # An optimizer keeps its moments by the shim's id, and their shapes no longer fit.
            self._wrap_tagger(tagger)

    def create_inference_layers(self, head: str) -> tuple[Network, Decoder]:
        """Take a snapshot for tagging: compiled if possible, and otherwise run by torch.

        head (str): The head that tags.
        RETURNS (tuple[Network, Decoder]): The head's emission function and its decoder.
        """
        weights = self.get_weights()
        with report_damage("The recognizer's archive"):
            key = f"{weights.get_head_key(head)}.crf"
            names = ("start_transitions", "transitions", "end_transitions")
            scores = [weights.arrays[f"{key}.{name}"] for name in names]
            decoder = Decoder(TagScheme(weights.head_labels[head]), scores)
            try:
                if self.ops.device_type == "cpu" or not find_spec("torch"):
                    return CompiledNetwork(weights, head), decoder
            except UnsupportedArchitectureError:
                pass
            return partial(self._predict_head, self.get_tagger().get_columns(head)), decoder

    def copy(self) -> Self:
        return copy.deepcopy(self)

    def to_bytes(self) -> bytes:
        return self.get_weights().to_archive().to_bytes()

    def from_bytes(self, bytes_data: bytes) -> Self:
        with report_damage():
            self.set_weights(NetworkWeights.from_archive(Archive.from_bytes(bytes_data)))
        return self

    def _wrap_tagger(self, tagger: "SequenceTagger") -> None:
        device: Any = get_torch_default_device() if self.ops.device_type == "gpu" else "cpu"
        self.layers[:] = [PyTorchWrapper_v2(tagger, _convert_inputs, device=device)]

    def _predict_head(self, columns: slice, batch: Batch) -> np.ndarray:
        from .pytorch.threads import limit_to_one_thread

        with limit_to_one_thread():
            emissions = self.layers[0].predict((batch, 0.0))
        return np.ascontiguousarray(self.ops.to_numpy(emissions[:, columns]))


def _run_forward(
    model: TaggerModel, docs: Sequence[Doc], is_train: bool
) -> tuple[Floats2d, Callable[[Floats2d], Any]]:
    tagger, batch = model.get_tagger(), extract_sequences(docs).batch
    if not batch.words:
        return model.ops.alloc2f(0, tagger.tag_count), _skip_backprop
    return model.layers[0]((batch, model.attrs["dropout_rate"] if is_train else 0.0), is_train)


def _convert_inputs(
    wrapper: Model, inputs: tuple[Batch, float], is_train: bool
) -> tuple[ArgsKwargs, Callable[[Any], Any]]:
    batch, dropout = inputs
    features = wrapper.shims[0]._model.extract_features(batch)
    return ArgsKwargs((features, dropout), {}), _skip_backprop


def _skip_backprop(gradient: Any) -> list[Any]:
    """Words have no gradient."""
    return []
