"""The config, schedule and data of each row in docs/papers.md."""

from dataclasses import dataclass, field, replace
from typing import Any

MODEL = "components.ner.model"
THESIS_MODELS = {
    "baseline": {f"{MODEL}.shared_width": 0},
    "no-crf": {f"{MODEL}.shared_width": 0, f"{MODEL}.crf": False},
    "transfer-1": {f"{MODEL}.shared_width": 0, f"{MODEL}.shared_output": True},
    "transfer-2": {},
}
TURKISH_VECTORS = {"ft": "fasttext", "w2v": "word2vec", "m2v": "morph2vec"}
ENGLISH_VECTORS = {key: f"en-{name}" for key, name in TURKISH_VECTORS.items()}
WNUT = {"train": "wnut17-train", "dev": "wnut17-dev"}
CONLL = {"train": "conll-train", "dev": "conll-dev"}
MILLIYET = {"train": "milliyet", "dev": "milliyet-dev"}
TURKISH_TESTS = ["milliyet-test", "itu-3", "forum", "speech"]
ENGLISH_TESTS = ["conll-test", "ritter"]
ENGLISH = {"nlp.lang": "en"}
LOW_NOISE = {"corpora.train.augmenter.level": 0.05}
# For configs that expect raw posts: the corpus's own tokens, and noise in letter case only.
GOLD_TOKENS = {
    **{f"corpora.train.augmenter.{kind}": 0.0 for kind in ("typos", "detach", "swap")},
    "vars.gold_tokens": True,
    "nlp.pipeline": ["ner"],
    "training.annotating_components": [],
    "initialize.components": {},
}


@dataclass
class Row:
    """One experiment.

    config (str): The name of a file in configs/.
    overrides (dict[str, Any]): Config overrides.
    corpora (dict[str, str]): The corpus for each entry of the config's [paths].
    vectors (dict[str, str]): The vectors for each entry of the config's [paths].
    tests (list[str]): The corpora to score on. Only the first is required.
    fold_count (int): If not 0, the row cross-validates on this many of ITU's ten folds.
    warm_steps (int): Steps on the source corpus that the folds share.
    warm_start (Row | None): The training run whose best weights this one starts from.
    """

    config: str
    overrides: dict[str, Any]
    corpora: dict[str, str] = field(default_factory=dict)
    vectors: dict[str, str] = field(default_factory=dict)
    tests: list[str] = field(default_factory=list)
    fold_count: int = 0
    warm_steps: int = 0
    warm_start: "Row | None" = None

    def add_overrides(self, overrides: dict[str, Any]) -> "Row":
        return replace(self, overrides=self.overrides | overrides)


TEACHER = Row(
    "teacher",
    {"system.seed": 2},
    corpora={"train": "social-train", "dev": "social-dev", "news": "nakba-train"},
    vectors={
        "fasttext": "fasttext",
        "pieces": "xlmr",
        "capitals": "counts/capitals",
        "shares": "shares",
        "lexicon": "counts/lexicon",
    },
)


def make_schedule(
    steps: int, *, batch_tokens: int = 500, learn_rate: float = 0.005, evaluation_count: int = 5
) -> dict[str, Any]:
    """Adam with linear decay, in place of the thesis's 100 epochs of SGD."""
    return {
        "training.max_steps": steps,
        "training.eval_frequency": steps // evaluation_count,
        "training.batcher": {
            "@batchers": "spacy_turkish_ner.CorpusBatcher.v1",
            "words": batch_tokens,
        },
        "training.optimizer": {
            "@optimizers": "Adam.v1",
            "grad_clip": 5.0,
            "L2": 0.0,
            "learn_rate": {
                "@schedules": "spacy_turkish_ner.falling_rate.v1",
                "initial_rate": learn_rate,
                "warmup_steps": 10,
                "total_steps": "${training.max_steps}",
            },
        },
    }


def make_thesis_row(name: str, steps: int, vectors: dict[str, str], **fields: Any) -> Row:
    """`name` is a key of THESIS_MODELS, followed by the word encoders."""
    model, *encoders = name.split()
    overrides = {
        **make_schedule(steps),
        **THESIS_MODELS[model],
        "vars.encoders": encoders,
        "training.dropout": 0.25,
        "nlp.lang": "tr" if vectors is TURKISH_VECTORS else "en",
    }
    used_vectors = {key: vectors[key] for key in encoders if key in vectors}
    return Row("thesis", overrides, vectors=used_vectors, **fields)


def make_itu_row(name: str, fold_count: int) -> Row:
    row = make_thesis_row(name, 400, TURKISH_VECTORS, fold_count=fold_count)
    if not name.startswith("transfer"):
        return row
    # After the warm start, each epoch reads a 2% sample of the source.
    row = row.add_overrides({"corpora.train.corpora.source.weight": 0.02})
    return replace(row, corpora={"source": "milliyet"}, warm_steps=1200)


def make_wnut_row(name: str) -> Row:
    source = {"source": "wnut16"} if name.startswith("transfer") else {}
    steps = 1120 if source else 700
    return make_thesis_row(
        name, steps, ENGLISH_VECTORS, corpora=WNUT | source, tests=["wnut17-test"]
    )


def make_english_pieces_row(corpora: dict[str, str], overrides: dict[str, Any], test: str) -> Row:
    vectors = {"fasttext": "en-spacy", "pieces": "en-xlmr", "capitals": "en-counts/capitals"}
    inner = f"{MODEL}.encoder.inner"
    model_overrides = {
        **{f"{inner}.parts.{part}.stem": False for part in vectors},
        f"{inner}.use": [*vectors, "affixes"],
        f"{inner}.hide": 0.0,
        "training.dropout": 0.4,
    }
    overrides = GOLD_TOKENS | ENGLISH | model_overrides | overrides
    return Row("teacher", overrides, corpora, vectors, [test])


def make_english_character_row(model: str, steps: int, corpora: dict[str, str], test: str) -> Row:
    row = make_thesis_row(
        f"{model} ft char", steps, {"ft": "en-spacy"}, corpora=corpora, tests=[test]
    )
    return row.add_overrides(
        {
            **make_schedule(steps, batch_tokens=600, learn_rate=0.006, evaluation_count=10),
            "corpora.train.schedule": "weighted",
            f"{MODEL}.context.hidden": 128,
            "training.dropout": 0.35,
        }
    )


ITU_FOLD_COUNTS = {
    "baseline ft ortho": 10,
    "transfer-2 ft m2v ortho-cnn": 10,
    "baseline m2v ortho": 3,
    "baseline w2v ortho": 3,
    "no-crf ft ortho": 3,
    "baseline ft char": 3,
    "baseline ft m2v ortho-cnn": 3,
    "transfer-1 ft ortho": 3,
    "transfer-2 ft ortho": 3,
}
WNUT_MODELS = ("baseline ft m2v ortho w2v", "transfer-1 ft ortho", "transfer-2 ft m2v ortho w2v")
CONLL_BASELINE = make_thesis_row(
    "baseline w2v char", 1500, ENGLISH_VECTORS, corpora=CONLL, tests=ENGLISH_TESTS
)
CONLL_WINDOW = Row("window", ENGLISH, CONLL, {"w2v": "en-window"}, ENGLISH_TESTS)

ROWS = {
    **{f"itu {name}": make_itu_row(name, count) for name, count in ITU_FOLD_COUNTS.items()},
    **{f"wnut {name}": make_wnut_row(name) for name in WNUT_MODELS},
    "conll baseline w2v char": CONLL_BASELINE,
    "conll+msm baseline w2v char": replace(
        CONLL_BASELINE, corpora=CONLL | {"source": "msm"}
    ).add_overrides(
        {"corpora.train.corpora.source.head": "main", "corpora.train.schedule": "weighted"}
    ),
    "milliyet baseline ft ortho": make_thesis_row(
        "baseline ft ortho", 1500, TURKISH_VECTORS, corpora=MILLIYET, tests=TURKISH_TESTS
    ),
    "milliyet window": Row("window", {}, MILLIYET, {"w2v": "window"}, TURKISH_TESTS),
    "conll window": CONLL_WINDOW,
    "conll+msm window": replace(CONLL_WINDOW, corpora=CONLL | {"extra": "msm"}),
    "best itu": Row(
        "teacher",
        GOLD_TOKENS | make_schedule(240, learn_rate=0.0015, evaluation_count=3),
        fold_count=10,
        warm_start=TEACHER,
    ),
    "best itu bundled": Row(
        "transfer",
        GOLD_TOKENS
        | make_schedule(400, learn_rate=0.002, evaluation_count=4)
        | {"training.dropout": 0.25},
        fold_count=10,
    ),
    "best milliyet": Row(
        "teacher",
        GOLD_TOKENS | LOW_NOISE | make_schedule(1600, batch_tokens=1000, learn_rate=0.002),
        MILLIYET,
        tests=["milliyet-test"],
        warm_start=TEACHER,
    ),
    "best wnut pieces": make_english_pieces_row(
        WNUT | {"news": "conll-train", "extra": "wnut16"},
        make_schedule(3000, batch_tokens=700, learn_rate=0.003, evaluation_count=10)
        | {"corpora.train.corpora.news.weight": 0.25},
        "wnut17-test",
    ),
    "best wnut char": make_english_character_row(
        "transfer-2", 2000, WNUT | {"source": "wnut16"}, "wnut17-test"
    ),
    "best conll char": make_english_character_row("baseline", 4000, CONLL, "conll-test"),
    "best conll pieces": make_english_pieces_row(
        CONLL, LOW_NOISE | make_schedule(2500, batch_tokens=700, learn_rate=0.003), "conll-test"
    ),
}
