"""The factories of the rule-based components.

Every `Language()` imports this module, so each factory imports its own implementation.
"""

from typing import TYPE_CHECKING

from spacy.language import Language

if TYPE_CHECKING:
    from .identifier_ruler import IdentifierRuler
    from .name_ruler import NameRuler


@Language.factory(
    "identifier_ruler", default_config={"spans_key": "identifiers"}, assigns=["doc.spans"]
)
def make_identifier_ruler(nlp: Language, name: str, spans_key: str) -> "IdentifierRuler":
    """Create the component that finds IDs, phone numbers, addresses and other identifiers.

    nlp (Language): The pipeline.
    name (str): The name of the component.
    spans_key (str): The key in `Doc.spans` that receives the identifiers.
    RETURNS (IdentifierRuler): The component.
    """
    from .identifier_ruler import IdentifierRuler

    return IdentifierRuler(spans_key=spans_key)


@Language.factory("name_ruler", assigns=["doc.ents", "token.ent_type", "token.ent_iob"])
def make_name_ruler(nlp: Language, name: str) -> "NameRuler":
    """Create the component that matches a list of names. It starts with an empty list.

    nlp (Language): The pipeline.
    name (str): The name of the component.
    RETURNS (NameRuler): The component.
    """
    from .name_ruler import NameRuler

    return NameRuler()
