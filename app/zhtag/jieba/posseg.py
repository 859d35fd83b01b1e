"""jieba's `posseg`: words with parts of speech, in jieba's tags."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NoReturn

from zhtag.jieba import tokenizer as tokenizers
from zhtag.jieba.cuts import tokens
from zhtag.jieba.tokenizer import Text, Tokenizer, decoded
from zhtag.jieba.unsupported import Unsupported

_OTHER = "x"  # Whitespace and punctuation.
_PARTICLES = {"的": "uj", "了": "ul", "着": "uz", "著": "uz", "过": "ug", "過": "ug", "得": "ud", "地": "uv"}
# Where jieba's tag is not Peking University's.
_FLAGS = {"w": _OTHER, "nx": "eng", "Bg": "b"} | {f"{kind}g": f"{kind.lower()}g" for kind in "ADMNRTV"}


@dataclass(order=True, unsafe_hash=True, repr=False)
class pair:
    """Unpacks as `word, flag`."""

    word: str
    flag: str

    def __iter__(self) -> Iterator[str]:
        return iter((self.word, self.flag))

    def __repr__(self) -> str:
        return f"pair({self.word!r}, {self.flag!r})"

    def __str__(self) -> str:
        return f"{self.word}/{self.flag}"


def _flag(word: str, tag: str) -> str:
    if tag == "u":
        return _PARTICLES.get(word, tag)
    if word.isascii() and word.isalnum():
        return "m" if word.isdigit() else "eng"
    return _FLAGS.get(tag, tag)


class POSTokenizer:
    def __init__(self, tokenizer: Tokenizer | None = None) -> None:
        self.tokenizer = tokenizer or Tokenizer()

    def __getattr__(self, name: str) -> Any:
        """`add_word` and the like are its tokenizer's."""
        if name in ("tokenizer", "cut_for_search", "lcut_for_search", "tokenize"):
            raise Unsupported(f"POSTokenizer.{name}")
        return getattr(self.tokenizer, name)

    def lcut(self, sentence: Text, HMM: bool = True, use_paddle: bool = False) -> list[pair]:
        text, user_tags = decoded(sentence), self.tokenizer.user_word_tag_tab
        cut = self.tokenizer.segment(text, pos=True)
        tags = dict(zip(cut.spans, cut.pos or (), strict=True))
        return [
            pair(word, user_tags.get(word) or _flag(word, tags.get((start, end), _OTHER)))
            for word, start, end in tokens(text, cut)
        ]

    def cut(self, sentence: Text, HMM: bool = True, use_paddle: bool = False) -> Iterator[pair]:
        yield from self.lcut(sentence)


dt = POSTokenizer(tokenizers.dt)
cut, lcut, initialize = dt.cut, dt.lcut, dt.initialize


def __getattr__(name: str) -> NoReturn:
    raise Unsupported(f"jieba.posseg.{name}")
