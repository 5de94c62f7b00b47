"""Fine-tunes a Hugging Face encoder, as a teacher and as a peer to compare with."""

import os
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from transformers import Trainer, TrainingArguments

from ..errors import InputError
from ..io.corpora.formats import read_records
from ..io.corpora.record import ConversionLog, print_log, select_valid_entities
from ..io.output import stage_output_directory
from ..models.pytorch.transformer import TransformerEncoder
from ..pipeline.tokenizer import create_social_pipeline
from ..text.casing import get_casing
from .augmenter import NoiseAugmenter
from .labelled_tokens import LabelledTokens, create_training_batch
from .mixing import group_by_padded_size
from .seeding import use_random_seed

_WARMUP_RATIO = 0.1
_IGNORED_TARGET = -100
_MAX_GPU_LOADER_WORKERS = 4


def read_labelled_tokens(paths: Sequence[Path]) -> list[LabelledTokens]:
    """Read corpora, and tokenize them as `load()` does.

    paths (Sequence[Path]): Labelled corpora in any format that `convert` reads.
    RETURNS (list[LabelledTokens]): Their texts, without the blank ones.
    """
    nlp, texts = create_social_pipeline(), []
    for log in map(ConversionLog, paths):
        for record in read_records(log):
            if record.text.strip():
                ranges = [*select_valid_entities(record, log), *record.unannotated]
                texts.append(LabelledTokens.from_text(nlp, record.text, ranges))
        print_log(log)
    return texts


@dataclass
class _Collator:
    """Each dataset item is a whole batch of texts of similar length."""

    encoder: TransformerEncoder
    augmenter: NoiseAugmenter

    def __call__(self, items: list[list[LabelledTokens]]) -> dict[str, torch.Tensor]:
        # Loader processes copy the augmenter, and torch gives each a new seed in every epoch.
        self.augmenter.rng.seed(int(torch.randint(2**62, ())))
        texts = [self.augmenter.augment_tokens(text, get_casing("tr")) for text in items[0]]
        batch, tags = create_training_batch(texts, self.encoder.scheme)
        sequences = list(self.encoder.split_pieces(batch))
        inputs = self.encoder.pad_pieces(sequences)
        targets = torch.full_like(inputs["input_ids"], _IGNORED_TARGET)
        tags[tags < 0] = _IGNORED_TARGET
        for row, (_, first_pieces, first_word) in zip(targets.numpy(), sequences, strict=True):
            row[first_pieces] = tags[first_word : first_word + len(first_pieces)]
        return {**inputs, "labels": targets}


def train_teacher(
    source: str,
    corpora: Sequence[Path],
    output_directory: Path,
    *,
    epochs: float,
    learn_rate: float,
    batch_words: int,
    noise_rate: float,
) -> None:
    """Fine-tune an encoder with `transformers.Trainer`, on Thinc's current device, and save it.

    source (str): A Hugging Face model's name or directory.
    corpora (Sequence[Path]): The labelled corpora.
    output_directory (Path): Receives a model that `load_pipeline` opens.
    epochs (float): The number of passes over the corpora.
    learn_rate (float): The peak learning rate.
    batch_words (int): The most words in a batch, with padding.
    noise_rate (float): The share of texts that lose case, diacritics or apostrophes.
    """
    inputs: list[Path | str] = [*corpora, source]
    with (
        stage_output_directory(output_directory, command="teacher", inputs=inputs) as directory,
        tempfile.TemporaryDirectory() as trainer_directory,
        use_random_seed(0),
    ):
        texts = read_labelled_tokens(corpora)
        labels = sorted(
            {entity.label for text in texts for entity in text.entities if entity.label}
        )
        if not labels:
            raise InputError(f"Expected entities in {', '.join(map(str, corpora))}, got none.")
        encoder = TransformerEncoder(source, labels)
        # The piece table is most of the weights, and little of it receives a gradient.
        encoder.network.get_input_embeddings().requires_grad_(False)
        on_gpu = encoder.device.type == "cuda"
        arguments = TrainingArguments(
            trainer_directory,
            num_train_epochs=epochs,
            learning_rate=learn_rate,
            warmup_steps=_WARMUP_RATIO,
            weight_decay=0.01,
            per_device_train_batch_size=1,
            use_cpu=not on_gpu,
            bf16=on_gpu and torch.cuda.is_bf16_supported(),
            dataloader_num_workers=on_gpu * min(_MAX_GPU_LOADER_WORKERS, os.cpu_count() or 1),
            dataloader_pin_memory=on_gpu,
            remove_unused_columns=False,
            save_strategy="no",
            logging_nan_inf_filter=False,
            report_to="none",
        )
        Trainer(
            encoder.network,
            arguments,
            data_collator=_Collator(encoder, NoiseAugmenter(level=noise_rate, typos=0.02)),
            train_dataset=group_by_padded_size(texts, batch_words),
        ).train()
        encoder.to_disk(directory)
