"""jieba's `Tokenizer`. `HMM` and `use_paddle` choose among jieba's models, so here they change nothing."""

import os
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import NoReturn

from zhtag.errors import InputError
from zhtag.jieba.cuts import ForSearch, Full, Precise, Token, are_tokens, tokens
from zhtag.jieba.unsupported import Unsupported
from zhtag.jieba.user_words import UserWords
from zhtag.rules.dictionary import Entry, NotAWord, Split
from zhtag.rules.dictionary_rows import from_cells, spaced_cells
from zhtag.tagger import Tagger
from zhtag.tasks.results import Segmentation

Text = str | bytes
FilePath = str | os.PathLike[str]


@cache
def _default_tagger() -> Tagger:
    return Tagger.load(device="cpu")


def decoded(text: Text) -> str:
    if not isinstance(text, Text):
        raise InputError(f"a text or a word is a string or UTF-8 bytes, not {type(text).__name__}")
    return text if isinstance(text, str) else text.decode()


class Tokenizer:
    """Cuts text with its own user words. Set its `tagger` to use another model."""

    def __init__(self, dictionary: FilePath | None = None) -> None:
        if dictionary is not None:
            self.set_dictionary(dictionary)
        self.user_word_tag_tab: dict[str, str] = {}
        self._words = UserWords()
        self._tasks: dict[
            tuple[type[Precise], bool], Precise
        ] = {}  # Making one costs as much as a short cut.

    @cached_property
    def tagger(self) -> Tagger:
        return _default_tagger()

    def __getattr__(self, name: str) -> NoReturn:
        raise Unsupported(f"Tokenizer.{name}")

    def initialize(self, dictionary: FilePath | None = None) -> None:
        """Loads the model now, in place of at the first cut."""
        if dictionary is not None:
            self.set_dictionary(dictionary)
        self.lcut("")

    check_initialized = initialize

    def set_dictionary(self, dictionary_path: FilePath) -> NoReturn:
        raise Unsupported(
            "set_dictionary, or any other main dictionary",
            "the model reads both scripts without one, and load_userdict adds your own words",
        )

    def segment(self, text: str, mode: type[Precise] = Precise, pos: bool = False) -> Segmentation:
        dictionary = self._words.dictionary_for(text)
        task = self._tasks.get((mode, pos))
        if task is None or task.dictionary is not dictionary:
            task = self._tasks[mode, pos] = mode(dictionary=dictionary, pos=pos)
        return self.tagger.run([text], task)[0]

    def lcut(
        self, sentence: Text, cut_all: bool = False, HMM: bool = True, use_paddle: bool = False
    ) -> list[str]:
        text = decoded(sentence)
        cut = self.segment(text, Full if cut_all else Precise)
        if not cut_all and are_tokens(text, cut.words):
            return cut.words
        return [token[0] for token in tokens(text, cut)]

    def cut(
        self, sentence: Text, cut_all: bool = False, HMM: bool = True, use_paddle: bool = False
    ) -> Iterator[str]:
        yield from self.lcut(sentence, cut_all)

    def lcut_for_search(self, sentence: Text, HMM: bool = True) -> list[str]:
        text = decoded(sentence)
        return [token[0] for token in tokens(text, self.segment(text, ForSearch))]

    def cut_for_search(self, sentence: Text, HMM: bool = True) -> Iterator[str]:
        yield from self.lcut_for_search(sentence)

    def tokenize(self, unicode_sentence: str, mode: str = "default", HMM: bool = True) -> Iterator[Token]:
        """Each word with its start and end."""
        if mode not in ("default", "search"):
            raise InputError("mode is one of default, search")
        cut = self.segment(unicode_sentence, ForSearch if mode == "search" else Precise)
        yield from tokens(unicode_sentence, cut)

    def add_word(self, word: Text, freq: int | str | None = None, tag: str | None = None) -> None:
        """Keeps a word whole. A `freq` of 0 deletes it, and any other is ignored."""
        if word := decoded(word).strip():
            self._words.add(NotAWord(word) if freq is not None and int(freq) == 0 else Entry(word))
            if tag:
                self.user_word_tag_tab[word] = tag

    def del_word(self, word: Text) -> None:
        self.add_word(word, 0)

    def suggest_freq(self, segment: Text | Iterable[Text], tune: bool = False) -> int:
        """With `tune`, keeps a string whole or a tuple's words apart. Gives 1 or 0, as `add_word` takes."""
        if isinstance(segment, Text):
            if tune:
                self.add_word(segment)
            return 1
        if tune:
            self._words.add(Split(tuple(Entry(decoded(part)) for part in segment)))
        return 0

    def load_userdict(self, f: FilePath | Iterable[Text]) -> None:
        """Adds the `word [frequency] [tag]` lines of a UTF-8 file: a path, an open file or a list."""
        if isinstance(f, str | os.PathLike):
            name, f = os.fspath(f), Path(f).read_bytes().splitlines()
        else:
            name = getattr(f, "name", "the dictionary")
        for number, line in enumerate(f, 1):
            try:
                self._add_line(decoded(line).removeprefix("\ufeff").strip())
            except (InputError, UnicodeDecodeError) as error:
                raise InputError(f"{name}:{number}: {error}") from None

    def _add_line(self, line: str) -> None:
        if line:
            rule = from_cells(spaced_cells(line))
            if isinstance(rule, Entry):
                self.add_word(rule.text, tag=rule.pos)
            else:
                self._words.add(rule)


dt = Tokenizer()
