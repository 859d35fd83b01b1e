"""A label as a type of brat's, which would turn each character outside [a-zA-Z0-9_-] into an underscore."""

import re

_UNSAFE = re.compile(r"[^a-zA-Z0-9_-]")
_ESCAPE = re.compile(r"_x((?:10|[1-9A-F])?[0-9A-F]{4})_")


def type_of(label: str) -> str:
    """药品 gives `_x836F__x54C1_`, and a space gives an underscore."""
    return _UNSAFE.sub(lambda match: f"_x{ord(match[0]):04X}_", "_".join(label.split()))


def label_of(brat_type: str) -> str:
    """Undoes the escapes of `type_of`, and leaves any other type as it is."""
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), brat_type)
