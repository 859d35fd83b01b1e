"""Rules that find values and personal data, whatever model is loaded."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module

from zhtag.rules.match import Match, Recogniser
from zhtag.rules.plain import Plain

__all__ = ["RECOGNISERS", "Match", "Recogniser"]


@dataclass(frozen=True)
class _Rules:
    """Imports its package on first use, since the patterns and libraries would slow every start."""

    package: str
    labels: tuple[str, ...]
    escapes: bool = False

    def find(self, text: str) -> list[Match]:
        plain = Plain(text, escapes=self.escapes)
        return plain.restore(import_module(f"{__name__}.{self.package}").scan(plain))


_PERSONAL = (
    *("PHONE", "ID_CARD", "BANK_CARD", "EMAIL", "IP", "PLATE", "CREDIT_CODE", "ADDRESS"),
    *("PASSPORT", "ACCOUNT", "BIRTHDAY", "SECRET", "PER"),
)
RECOGNISERS: Mapping[str, Recogniser] = {
    "pii": _Rules("pii", _PERSONAL, escapes=True),
    "values": _Rules("values", ("DATE", "TIME", "DURATION", "MONEY", "PERCENT", "QUANTITY", "NUMBER")),
}
