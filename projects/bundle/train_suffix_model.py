"""Trains the model behind `base_name`. Each word with an apostrophe is a labelled example."""

import random
import zlib
from collections import Counter, defaultdict
from pathlib import Path

import torch
import typer

from spacy_turkish_ner.archive import Archive
from spacy_turkish_ner.text.harmony import harmonize_suffix
from spacy_turkish_ner.text.keys import fold_words
from spacy_turkish_ner.text.lexicon import WordCounts
from spacy_turkish_ner.text.suffixes import HARDENED, SuffixAnalysis, SuffixModel, generate_analyses

MIN_COUNT = 5
MIN_NAMES_PER_SUFFIX = 12
# How often speech softens these before a vowel, roughly.
SOFTENING = {"k": 0.5, "p": 0.4, "t": 0.1}
SOFTENED = {hard: soft for soft, hard in HARDENED.items()}
# English, and the derivations that make a new word of a name.
NOT_INFLECTION = {"s", "t", "m", "n", "li", "lu", "ci", "cu", "lik", "luk", "spor"}
ENDEARMENTS = ("cım", "cığım")
MIN_WEIGHT = 0.03


def get_name_group(name: str) -> int:
    """0 is held out. The apostrophes of 0 to 4 are hidden, so that half of the names look new."""
    return zlib.crc32(name.encode()) % 10


def collect_cases(counts: WordCounts) -> Counter[SuffixAnalysis]:
    cases: Counter[SuffixAnalysis] = Counter()
    for surface_form, form, _, total in counts.list_forms():
        stem, _, suffix = form.partition("'")
        if surface_form[0].isupper() and len(stem) > 1 and stem.isalpha() and suffix.isalpha():
            cases[SuffixAnalysis(stem, suffix)] += total
    return cases


def hide_apostrophes(counts: WordCounts) -> WordCounts:
    surface_forms = list(counts.total)
    retained_words = [
        word
        for word, form in zip(surface_forms, fold_words(surface_forms), strict=True)
        if "'" not in form or get_name_group(form.partition("'")[0]) > 4
    ]
    return WordCounts(
        Counter({word: counts.total[word] for word in retained_words}), counts.mid_sentence
    )


def create_examples(
    cases: Counter[SuffixAnalysis], suffixes: set[str]
) -> list[tuple[str, SuffixAnalysis, int]]:
    """(word, reference analysis, count). Each name is also bare, and some are softened."""
    rng = random.Random(0)
    names: Counter[str] = Counter()
    words = []
    for (stem, suffix), count in cases.items():
        if suffix in suffixes:
            names[stem] += count
            is_softened = (
                suffix[0] in "aeiou" and len(stem) > 4 and rng.random() < SOFTENING.get(stem[-1], 0)
            )
            words.append(
                (
                    (stem[:-1] + SOFTENED[stem[-1]] if is_softened else stem) + suffix,
                    SuffixAnalysis(stem, suffix),
                    count,
                )
            )
    for name, count in names.items():
        # Names are more often bare than inflected.
        words.append((name, SuffixAnalysis(name, ""), 3 * count))
        if rng.random() < 0.02:
            (suffix,) = fold_words([harmonize_suffix(name, rng.choice(ENDEARMENTS))])
            words.append((name + suffix, SuffixAnalysis(name, suffix), 1))
    return words


def fit_weights(
    model: SuffixModel, words: list[tuple[str, SuffixAnalysis, int]]
) -> dict[str, float]:
    ids: defaultdict[str, int] = defaultdict(lambda: len(ids))
    features, feature_owners, analysis_words, correct, word_weights = [], [], [], [], []
    for word, reference, count in words:
        analyses = list(generate_analyses(word, model.suffixes))
        if len(analyses) > 1 and reference in analyses:
            correct.append(len(analysis_words) + analyses.index(reference))
            for analysis in analyses:
                names = model.extract_features(word, analysis)
                features += map(ids.__getitem__, names)
                feature_owners += [len(analysis_words)] * len(names)
                analysis_words.append(len(word_weights))
            word_weights.append(count**0.5)
    features, feature_owners, analysis_words, correct, word_weights = map(
        torch.tensor, (features, feature_owners, analysis_words, correct, word_weights)
    )
    weights = torch.zeros(len(ids), requires_grad=True)
    optimizer = torch.optim.Adam([weights], lr=0.15)
    for _ in range(150):
        scores = torch.zeros(len(analysis_words)).index_add(
            0, feature_owners, weights.index_select(0, features)
        )
        totals = torch.zeros(len(correct)).index_add(0, analysis_words, scores.exp())
        ((totals.log() - scores[correct]) @ word_weights + 2 * weights.square().sum()).backward()
        optimizer.step()
        optimizer.zero_grad()
    feature_weights = zip(ids, weights.tolist(), strict=True)
    return {name: round(weight, 2) for name, weight in feature_weights if abs(weight) >= MIN_WEIGHT}


def train_suffix_model(counts_directory: Path, output_directory: Path) -> None:
    """COUNTS_DIRECTORY is the output of `vectors count`."""
    counts = WordCounts.from_archive(Archive.from_disk(counts_directory / "typed"))
    cases = collect_cases(counts)
    names_per_suffix = Counter(suffix for stem, suffix in cases if get_name_group(stem))
    suffixes = {
        suffix for suffix, names in names_per_suffix.items() if names >= MIN_NAMES_PER_SUFFIX
    }
    suffixes = (suffixes | {"cim", "cum", "cigim", "cugum"}) - NOT_INFLECTION
    words = create_examples(cases, suffixes)
    model = SuffixModel(hide_apostrophes(counts).build_lexicon(MIN_COUNT), suffixes, {})
    model.weights = fit_weights(model, [case for case in words if get_name_group(case[1].stem)])
    Archive({"suffixes": sorted(suffixes), "weights": model.weights}).to_disk(output_directory)

    held_out = [(case, count) for case, count in cases.items() if not get_name_group(case.stem)]
    correct = [count for case, count in held_out if model.rank_analyses("".join(case))[0] == case]
    print(
        "Names never seen with an apostrophe: "
        f"{len(correct) / len(held_out):.1%} of {len(held_out)} forms, "
        f"{sum(correct) / sum(count for _, count in held_out):.1%} of their occurrences"
    )


if __name__ == "__main__":
    typer.run(train_suffix_model)
