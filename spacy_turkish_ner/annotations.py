"""The keys and codes by which corpora and components talk through a `Doc`."""

# Values of `token.ent_iob`.
IOB_INSIDE, IOB_OUTSIDE, IOB_BEGIN = 1, 2, 3

# The head that a training document is for.
HEAD = "spacy_turkish_ner.head"
# {head: labels} for the whole training set, since `initialize` sees only its first documents.
LABELS = "spacy_turkish_ner.labels"
# What a corpus says about a document, such as its domain.
META = "meta"
DEFAULT_HEAD = "main"
