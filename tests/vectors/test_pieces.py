import numpy as np
import pytest
from tokenizers import Tokenizer, models, pre_tokenizers, trainers
from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

from spacy_turkish_ner.vectors.storage import load_vectors


@pytest.mark.parametrize(
    ("pre_tokenizer", "word_start"),
    [
        (pre_tokenizers.Whitespace(), ""),
        (pre_tokenizers.Metaspace(), "▁"),
        (pre_tokenizers.ByteLevel(add_prefix_space=False), "Ġ"),
    ],
)
def test_pieces_selects_word_initial_rows_despite_padding(
    pre_tokenizer, word_start, run_cli, tmp_path
):
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizer
    trainer = trainers.BpeTrainer(special_tokens=["[PAD]"], show_progress=False)
    tokenizer.train_from_iterator(["sivas sivas Sivas a", "Sivas"], trainer)
    tokenizer.enable_padding(length=64)
    PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(tmp_path / "encoder")
    config = BertConfig(
        vocab_size=40,
        hidden_size=12,
        num_hidden_layers=1,
        num_attention_heads=1,
        intermediate_size=4,
    )
    BertModel(config).save_pretrained(tmp_path / "encoder")

    run_cli("vectors", "pieces", tmp_path / "encoder", "-o", tmp_path / "pieces", "--width", 8)
    vectors = load_vectors(tmp_path / "pieces")
    ids = np.array([tokenizer.token_to_id(word_start + word) for word in ("sivas", "Sivas")])
    np.testing.assert_allclose(
        vectors.embed_words(["SİVAS"])[0], vectors.rows.get_rows(ids).ravel()
    )
