"""Edits that give training texts what private documents have and public text lacks."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from spacy_turkish_ner.entity import Entity
from spacy_turkish_ner.text.casing import capitalize_word, fold_text, lowercase_text, uppercase_text
from spacy_turkish_ner.text.keys import MENTION_KEY
from spacy_turkish_ner.training.labelled_tokens import LabelledTokens

PERSON = "PERSON"
FILE_EXTENSIONS = ("pdf", "docx", "doc", "txt", "xlsx", "jpg", "png", "csv", "zip")
NAME_LIST_RATE = 0.02
WORD_SURNAME_RATE = 0.06
UPPER_CASE_NAME_RATE = 0.03
HANDLE_RATE = 0.03
ATTACHMENT_RATE = 0.004


def join_texts(texts: Sequence[LabelledTokens]) -> LabelledTokens:
    joined = LabelledTokens([], [], [])
    for text in texts:
        replace_tokens(joined, len(joined), len(joined), text)
        joined.spaces[-1] = " "
    return joined


def replace_tokens(text: LabelledTokens, start: int, end: int, new: LabelledTokens) -> None:
    """The range must not cut an entity. Those inside it are dropped."""
    shift = len(new) - (end - start)
    text.words[start:end], text.spaces[start:end] = new.words, new.spaces
    text.entities = [
        *(entity for entity in text.entities if entity.end <= start),
        *(Entity(first + start, stop + start, label) for first, stop, label in new.entities),
        *(Entity(a + shift, b + shift, label) for a, b, label in text.entities if a >= end),
    ]


@dataclass
class Synthesizer:
    given_names: Sequence[str]
    surnames: Sequence[str]
    rng: random.Random

    def edit_text(self, text: LabelledTokens) -> None:
        for entity in reversed(text.entities):
            if entity.label == PERSON and (not entity.start or text.spaces[entity.start - 1]):
                self.edit_person(text, entity)
        if MENTION_KEY in text.words and self.rng.random() < HANDLE_RATE:
            index = text.words.index(MENTION_KEY)
            if not any(map(Entity(index, index + 1, "").overlaps, text.entities)):
                replace_tokens(text, index, index + 1, self.create_handle())
        if self.rng.random() < ATTACHMENT_RATE:
            people = [entity.end for entity in text.entities if entity.label == PERSON]
            index = self.rng.choice([0, len(text), *people])
            replace_tokens(text, index, index, self.create_attachment(text))

    def edit_person(self, text: LabelledTokens, entity: Entity) -> None:
        rng, words, (start, end, _) = self.rng, text.words, entity
        is_cased = words[start].istitle()
        if is_cased and end - start > 1 and words[end - 1].isalpha():
            if rng.random() < WORD_SURNAME_RATE:  # most Turkish surnames are ordinary words
                words[end - 1] = capitalize_word(self.choose_word(text) or words[end - 1])
            if rng.random() < UPPER_CASE_NAME_RATE:
                first = rng.choice([start, end - 1])
                words[first:end] = map(uppercase_text, words[first:end])
        if rng.random() < NAME_LIST_RATE:
            names = self.create_name_list(has_surnames=end - start > 1)
            if not is_cased:
                convert = uppercase_text if words[start].isupper() else lowercase_text
                names.words = list(map(convert, names.words))
            replace_tokens(text, start, start, names)

    def choose_word(self, text: LabelledTokens) -> str | None:
        words = [word for word in text.words if 3 < len(word) < 8 and word.isalpha()]
        words = list(filter(str.islower, words))
        return self.rng.choice(words) if words else None

    def choose_name(self) -> list[str]:
        return [capitalize_word(self.rng.choice(one)) for one in (self.given_names, self.surnames)]

    def create_name_list(self, has_surnames: bool) -> LabelledTokens:
        rng, names = self.rng, []
        separator = rng.choice([[], [], [","], ["-"]])
        family_name = self.choose_name()[1] if rng.random() < 0.4 else None
        # Two bare given names in a row would read as one person's full name.
        for _ in range(rng.randint(1 if has_surnames or separator else 3, 4)):
            given_name, surname = self.choose_name()
            name = [given_name, family_name or surname] if has_surnames else [given_name]
            words = name + separator
            names.append(LabelledTokens(words, [" "] * len(words), [Entity(0, len(name), PERSON)]))
        return join_texts(names)

    def create_handle(self) -> LabelledTokens:
        """The tokens of a mention that `hashtag_splitter` has split."""
        rng = self.rng
        given_name, surname = self.choose_name()
        name = rng.choice([[given_name, surname]] * 3 + [[given_name], [given_name, surname[0]]])
        if rng.random() < 0.7:
            name = list(map(fold_text, name))
        words = ["@", *name, *([str(rng.randrange(2000))] if rng.random() < 0.3 else [])]
        spaces = [""] * (len(words) - 1) + [" "]
        return LabelledTokens(words, spaces, [Entity(1, 1 + len(name), PERSON)])

    def create_attachment(self, text: LabelledTokens) -> LabelledTokens:
        """An e-mail address, or a file name that may start with a person's name."""
        rng, name, word = self.rng, self.choose_name(), self.choose_word(text) or "belge"
        if rng.random() < 0.5:
            local_part = rng.choice([".", "_", ""]).join(name[: rng.randint(1, 2)])
            domain = rng.choice(["gmail", "hotmail", word]) + rng.choice([".com", ".com.tr"])
            return LabelledTokens([fold_text(f"{local_part}@{domain}")], [" "], [])
        entities = [Entity(0, 2, PERSON)] if rng.random() < 0.5 else []
        words = [*(name if entities else []), word, ".", rng.choice(FILE_EXTENSIONS)]
        return LabelledTokens(words, [" "] * (len(words) - 3) + ["", "", " "], entities)
