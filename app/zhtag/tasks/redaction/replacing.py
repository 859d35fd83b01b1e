"""Writing stand-ins in place of spans, and what is remembered from one text to the next."""

import threading
from collections.abc import Mapping, Sequence
from typing import Any, Literal, get_args

from zhtag.errors import InputError
from zhtag.rules.match import Match
from zhtag.tasks.redaction.memory import Memory
from zhtag.tasks.redaction.stand_ins import StandIns, checked_mapping, label_of

Mode = Literal["label", "mask", "pseudonym"]
MODES: tuple[Mode, ...] = get_args(Mode)


class Redactor:
    """As the `mode` of many calls, replaces in each text what was found in the earlier ones too.

    Args:
        mode: `label`, `mask` or `pseudonym`.
        mapping: In the mode `pseudonym`, the stand-ins of an earlier redaction to go on with.
    """

    def __init__(self, mode: str = "label", mapping: Mapping[str, str] | None = None) -> None:
        if mode not in MODES:
            raise InputError(f"unknown mode {mode!r}; the modes are {', '.join(MODES)}")
        if mapping is not None and mode != "pseudonym":
            raise InputError("mapping needs the mode pseudonym")
        self.mode = mode
        self.stand_ins = StandIns({} if mapping is None else checked_mapping(mapping))
        self.memory = Memory({written: label_of(key) for key, written in self.stand_ins.mapping.items()})
        self.lock = threading.RLock()

    @property
    def mapping(self) -> dict[str, str]:
        """A copy of every stand-in so far, with what it replaced."""
        with self.lock:
            return dict(self.stand_ins.mapping)

    def replace(self, text: str, spans: Sequence[Match]) -> tuple[str, dict[str, str] | None]:
        """The new text, and its pseudonyms. `spans` are ordered and disjoint."""
        pieces: list[str] = []
        used: dict[str, str] = {}
        position = 0
        for span in spans:
            written = text[span.start : span.end]
            stand_in = self._stand_in(written, span.label)
            used[stand_in] = written
            pieces += text[position : span.start], stand_in
            position = span.end
        pieces.append(text[position:])
        return "".join(pieces), used if self.mode == "pseudonym" else None

    def _stand_in(self, written: str, label: str) -> str:
        if self.mode == "mask":
            return "*" * len(written)
        if self.mode == "label":
            return f"[{label}]"
        return self.stand_ins.of(written, label)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "lock"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, lock=threading.RLock())
