"""The functions behind the registry names in `architecture_names`."""

from typing import Any

from .. import architecture_names as names
from ..errors import InputError
from .model import TaggerModel
from .spec import LayerSpec


def _describe_layer(architecture: str, class_path: str, **settings: Any) -> LayerSpec:
    return LayerSpec(architecture, f"{__package__}.pytorch.{class_path}", settings)


def build_tagger(
    *,
    encoder: LayerSpec,
    context: LayerSpec,
    shared_width: int = 128,
    shared_output: bool = False,
    shortcut: bool = False,
    crf: bool = True,
) -> TaggerModel:
    """`Tagger.v1`: a word encoder, a context layer, a shared layer and a head for each corpus.

    encoder (LayerSpec): The word encoder.
    context (LayerSpec): The context layer.
    shared_width (int): The width of the shared ReLU layer of transfer-2. 0 leaves it out.
    shared_output (bool): Whether all heads have one linear layer and label set, as in transfer-1.
    shortcut (bool): Whether each word's own vector also feeds the shared layer, which leaves a
        narrow recurrence free to carry context.
    crf (bool): Whether to train transitions. Without them the loss is per token.
    RETURNS (TaggerModel): A Thinc model from `Doc`s to emissions.
    """
    spec = _describe_layer(
        names.TAGGER,
        "tagger:SequenceTagger",
        encoder=encoder,
        context=context,
        shared_width=shared_width,
        shared_output=shared_output,
        shortcut=shortcut,
        crf=crf,
    )
    return TaggerModel(spec)


def build_bilstm(*, hidden: int) -> LayerSpec:
    """`BiLSTM.v1`: a context layer that reads the whole sequence.

    hidden (int): The number of units in each direction.
    RETURNS (LayerSpec): The context layer.
    """
    return _describe_layer(names.BILSTM, "context:BiLSTM", hidden=hidden)


def build_window(*, size: int = 7, hidden: int = 175) -> LayerSpec:
    """`Window.v1`: one hidden layer over a window of words (Onal and Karagoz).

    size (int): The number of words in the window.
    hidden (int): The width of the hidden layer.
    RETURNS (LayerSpec): The context layer.
    """
    return _describe_layer(names.WINDOW, "context:Window", size=size, hidden=hidden)


def build_concatenate(
    *, parts: dict[str, Any], use: list[str] | None = None, hide: float = 0.0
) -> LayerSpec:
    """`Concatenate.v1`: joins several word encoders.

    parts (dict[str, LayerSpec]): The encoders by name.
    use (list[str] | None): The names to join, in order. By default, all.
    hide (float): In training with dropout, the probability that a part is zeroed for a word.
    RETURNS (LayerSpec): The word encoder.
    """
    # A list, because the order matters and a saved config may sort its keys.
    use = list(parts) if use is None else use
    if not use or not set(use) <= set(parts):
        raise InputError(f"Expected `use` to name some of the parts {list(parts)}, got {use}.")
    parts = {name: parts[name] for name in use}
    return _describe_layer(
        names.CONCATENATE, "encoders:Concatenate", parts=parts, use=use, hide=hide
    )


def build_dense(*, inner: LayerSpec, width: int) -> LayerSpec:
    """`Dense.v1`: a ReLU layer over a word encoder, computed once per distinct word.

    inner (LayerSpec): The word encoder.
    width (int): The width of the layer.
    RETURNS (LayerSpec): The word encoder.
    """
    return _describe_layer(names.DENSE, "encoders:Dense", inner=inner, width=width)


def build_static_vectors(
    *, path: str | None = None, stem: bool = False, trainable: bool = False
) -> LayerSpec:
    """`StaticVectors.v1`: pretrained vectors, which are copied into the model.

    path (str | None): A directory from the command `vectors`. It is read when training starts.
    stem (bool): Whether to also look up each word's stem.
    trainable (bool): Whether training updates the table's rows.
    RETURNS (LayerSpec): The word encoder.
    """
    spec = _describe_layer(
        names.STATIC_VECTORS, "static_vectors:StaticVectors", stem=stem, trainable=trainable
    )
    spec.unsaved_settings["path"] = path
    return spec


def build_hashed_affixes(*, rows: int = 16_000, width: int = 64) -> LayerSpec:
    """`HashedAffixes.v1`: the sum of hashed prefix, suffix and shape embeddings.

    rows (int): The size of the embedding table.
    width (int): The width of the embeddings.
    RETURNS (LayerSpec): The word encoder.
    """
    return _describe_layer(names.HASHED_AFFIXES, "encoders:HashedAffixes", rows=rows, width=width)


def build_character_bilstm(*, embedding: int = 30, hidden: int = 30) -> LayerSpec:
    """`CharacterBiLSTM.v1`: the final states of a BiLSTM over a word's characters.

    embedding (int): The width of the character embeddings.
    hidden (int): The number of units in each direction.
    RETURNS (LayerSpec): The word encoder.
    """
    return _describe_layer(
        names.CHARACTER_BILSTM, "characters:CharacterBiLSTM", embedding=embedding, hidden=hidden
    )


def build_orthographic_bilstm(*, embedding: int = 30, hidden: int = 30) -> LayerSpec:
    """`OrthographicBiLSTM.v1`: the final states of a BiLSTM over a word's shape symbols.

    embedding (int): The width of the symbol embeddings.
    hidden (int): The number of units in each direction.
    RETURNS (LayerSpec): The word encoder.
    """
    class_path = "characters:OrthographicBiLSTM"
    return _describe_layer(
        names.ORTHOGRAPHIC_BILSTM, class_path, embedding=embedding, hidden=hidden
    )


def build_orthographic_cnn(
    *, length: int = 20, embedding: int = 30, filters: int = 64, width: int = 32
) -> LayerSpec:
    """`OrthographicCNN.v1`: two convolutions over shape symbols, pooling and a ReLU layer.

    length (int): The number of symbols to which a word is cut or padded.
    embedding (int): The width of the symbol embeddings.
    filters (int): The number of filters in each convolution.
    width (int): The width of the ReLU layer.
    RETURNS (LayerSpec): The word encoder.
    """
    settings = {"length": length, "embedding": embedding, "filters": filters, "width": width}
    return _describe_layer(names.ORTHOGRAPHIC_CNN, "characters:OrthographicCNN", **settings)
