"""A dictionary that changes a word at a time."""

import threading
from collections import defaultdict

from zhtag.rules.dictionary import HAN_GAP, Dictionary, Entry, Rule, Split, check_rule
from zhtag.text.folding import matching_keys

# Picking a text's rules and compiling them costs about as much as compiling this many more.
_RULES_A_CALL = 30
_lock = threading.Lock()  # Not an attribute, so that a tokenizer can be pickled.


def _text(rule: Rule) -> str:
    return "".join(part.text for part in rule.parts) if isinstance(rule, Split) else rule.text


class UserWords:
    """A `Dictionary` is immutable, and compiling one after each change would take quadratic time.

    So after a change, each text gets a small dictionary of just the rules that it holds, which gives the same
    words. The whole one is compiled once that has cost as much as compiling would.
    """

    def __init__(self) -> None:
        self._new: list[Rule] = []
        self._rules: dict[str, Rule] = {}
        self._lengths: defaultdict[str, set[int]] = defaultdict(set)  # Of the keys, by first character.
        self._whole: Dictionary | None = None
        self._changed, self._spent = False, 0

    def add(self, rule: Rule) -> None:
        """It takes the place of any earlier rule for the same characters."""
        check_rule(rule)
        if isinstance(rule, Entry) and HAN_GAP.search(rule.text):
            rule = Split(tuple(map(Entry, HAN_GAP.split(rule.text))))
        with _lock:
            self._new.append(rule)
            self._changed, self._spent = True, 0

    def dictionary_for(self, text: str) -> Dictionary | None:
        if not self._changed:
            return self._whole
        with _lock:
            if self._changed:
                self._take_new()
                self._spent += _RULES_A_CALL + len(text) // 4
                if self._spent < len(self._rules):
                    held = self._rules_in(text)
                    return Dictionary(held) if held else None
                self._whole = Dictionary(self._rules.values())
                self._changed = False
            return self._whole

    def _take_new(self) -> None:
        for key, rule in zip(matching_keys(list(map(_text, self._new))), self._new, strict=True):
            key = key.strip()
            self._rules[key] = rule
            self._lengths[key[0]].add(len(key))
        self._new.clear()

    def _rules_in(self, text: str) -> list[Rule]:
        pieces = {
            line[start : start + length]
            for line in matching_keys([text])
            for start, character in enumerate(line)
            for length in self._lengths.get(character, ())
        }
        return [self._rules[piece] for piece in pieces if piece in self._rules]
