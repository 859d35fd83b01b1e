"""What glyph and pinyin embeddings are made from: drawn characters, and the list of syllables."""

import logging
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from pypinyin.contrib.tone_convert import to_tone3
from pypinyin.pinyin_dict import pinyin_dict

from zhtag.errors import FileError
from zhtag.text.arrays import Floats, Ids
from zhtag.text.document import BLANK
from zhtag.text.folding import folds

SIDE = 24
FONTS = 3

log = logging.getLogger("zhtag")


def all_syllables() -> list[str]:
    readings = {reading for each in pinyin_dict.values() for reading in each.split(",")}
    return sorted({to_tone3(reading, neutral_tone_with_five=True) for reading in readings})


def system_fonts() -> list[Path]:
    """Up to three fonts with Chinese characters, from different families."""
    command = ["fc-list", "--format", "%{family[0]}\t%{style[0]}\t%{file}\n", ":lang=zh-cn"]
    listing = (
        subprocess.run(command, capture_output=True, text=True).stdout if shutil.which("fc-list") else ""
    )
    rows = sorted(
        (line.split("\t") for line in listing.splitlines()), key=lambda row: (row[1] == "Bold", row)
    )
    families: dict[tuple[str, ...], Path] = {}
    for family, _, file in rows:
        families.setdefault(tuple(family.split()[:2]), Path(file))
    if not families:
        raise FileError("no Chinese font is installed: give --font FILE, or install Noto CJK and AR PL UKai")
    return list(dict.fromkeys(families.values()))[:FONTS]


def draw_glyphs(character_ids: Ids, tokens: int, fonts: Sequence[Path]) -> Floats:
    """[token, font × 24 × 24], from 0 to 1. Special tokens are blank."""
    fonts = fonts or system_fonts()
    log.info("drawing glyphs in %s", ", ".join(font.name for font in fonts))
    if len(fonts) < FONTS:
        log.warning("fewer than %d fonts; add some with --font", FONTS)
    codes = np.unique(folds())
    present, first = np.unique(character_ids[codes], return_index=True)
    glyphs = np.zeros((tokens, len(fonts), SIDE, SIDE), np.float32)
    for index, path in enumerate(fonts):
        try:
            font = ImageFont.truetype(path, SIDE, layout_engine=ImageFont.Layout.BASIC)
        except OSError as error:
            raise FileError(f"{path} is not a font: {error}") from None
        missing = _draw("\U0010fffd", font)
        if np.array_equal(_draw("中", font), missing):
            raise FileError(f"the font {path} has no Chinese characters")
        for token, code in zip(present.tolist(), codes[first].tolist(), strict=True):
            if token > BLANK and not np.array_equal(glyph := _draw(chr(code), font), missing):
                glyphs[token, index] = glyph
    return glyphs.reshape(tokens, -1)


def _draw(character: str, font: ImageFont.FreeTypeFont) -> Floats:
    left, top, right, bottom = font.getbbox(character)
    image = Image.new("L", (SIDE, SIDE))
    ImageDraw.Draw(image).text(((SIDE - left - right) // 2, (SIDE - top - bottom) // 2), character, 255, font)
    return np.array(np.asarray(image) / 255, np.float32)
