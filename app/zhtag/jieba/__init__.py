"""jieba's calls on zhtag's models: `import zhtag.jieba as jieba`."""

import logging
from typing import NoReturn

from zhtag.jieba import analyse, posseg
from zhtag.jieba.tokenizer import Tokenizer, dt
from zhtag.jieba.unsupported import Unsupported

__all__ = [
    "Tokenizer",
    "Unsupported",
    "add_word",
    "analyse",
    "cut",
    "cut_for_search",
    "default_logger",
    "del_word",
    "disable_parallel",
    "dt",
    "enable_parallel",
    "initialize",
    "lcut",
    "lcut_for_search",
    "load_userdict",
    "posseg",
    "setLogLevel",
    "set_dictionary",
    "suggest_freq",
    "tokenize",
    "user_word_tag_tab",
]

cut, lcut, tokenize = dt.cut, dt.lcut, dt.tokenize
cut_for_search, lcut_for_search = dt.cut_for_search, dt.lcut_for_search
add_word, del_word, suggest_freq = dt.add_word, dt.del_word, dt.suggest_freq
initialize, load_userdict, set_dictionary = dt.initialize, dt.load_userdict, dt.set_dictionary
user_word_tag_tab = dt.user_word_tag_tab

default_logger = logging.getLogger(__name__)
setLogLevel = default_logger.setLevel


def enable_parallel(processnum: int | None = None) -> None:
    """Starts no processes. In jieba too, it changes no result."""


def disable_parallel() -> None:
    """There are no processes to stop."""


def __getattr__(name: str) -> NoReturn:
    raise Unsupported(f"jieba.{name}")
