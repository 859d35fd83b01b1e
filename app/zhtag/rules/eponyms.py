"""Diseases, drugs and tests that are named after people."""

import re

_NAMED_AFTER = re.compile("氏?(?:综合征|甲状腺炎)|氏[病征]")


def is_eponym(text: str, start: int, end: int) -> bool:
    """Whether a name in a plain text is part of a medical term."""
    return bool(_NAMED_AFTER.match(text, end))
