"""The component behind `identifier_ruler`."""

from spacy.tokens import Doc

from ..text.identifiers.finder import IDENTIFIER_LABELS, find_identifiers


class IdentifierRuler:
    """Adds identifiers to a span group, and leaves `Doc.ents` unchanged.

    spans_key (str): The key in `Doc.spans`. Spans that are already there are kept.
    """

    labels = IDENTIFIER_LABELS

    def __init__(self, *, spans_key: str) -> None:
        self.spans_key = spans_key

    def __call__(self, doc: Doc) -> Doc:
        """Find the identifiers of a document.

        doc (Doc): The document. A span covers every token that its identifier touches.
        RETURNS (Doc): The same document.
        """
        spans = list(doc.spans.get(self.spans_key, ()))
        for start, end, label in find_identifiers(doc.text):
            spans.append(doc.char_span(start, end, label, alignment_mode="expand"))
        doc.spans[self.spans_key] = list(dict.fromkeys(spans))
        return doc
