"""Loading dictionary files. Messages name a row by its line, since a dictionary may list people."""

import logging
from collections.abc import Iterator
from pathlib import Path

from zhtag.errors import FileError, InputError
from zhtag.rules.dictionary import Dictionary, Entry, Rule, check_rule
from zhtag.rules.dictionary_lists import ListFile
from zhtag.rules.dictionary_rime import RimeFile, is_rime
from zhtag.rules.dictionary_rows import NumberedLines
from zhtag.text.delimited import names_delimiter
from zhtag.text.files import plain_name, read_lines

_NAMED_ROWS = 10  # Further bad rows are only counted.
_SEPARATORS = {"commas": ",，、", "semicolons": ";；", "bars": "|"}

log = logging.getLogger("zhtag.dictionary")


def load_dictionary(*paths: str | Path, encoding: str = "utf-8") -> Dictionary:
    """One dictionary of the entries of all the files.

    Args:
        paths: Files in the form of jieba, HanLP, LAC or Rime, or tables. Each may be .gz or .xz.
        encoding: That of all the files.
    """
    return Dictionary(rule for path in paths for rule in read_rules(Path(path), encoding))


def read_entries(path: Path, encoding: str) -> Iterator[Entry]:
    """The rules that are whole words."""
    return (rule for rule in read_rules(path, encoding) if isinstance(rule, Entry))


def read_rules(path: Path, encoding: str) -> list[Rule]:
    """Skips a bad row with a warning, and refuses a file that has no more good rows than bad ones."""
    file = _open(path, encoding)
    rules: list[Rule] = []
    faults: list[str] = []
    unusual: NumberedLines = []
    for number, row in file.rows:
        try:
            rule = None if number == file.heading_line else file.rule(row)
            if rule is None:
                continue
            check_rule(rule)
        except InputError as error:
            if number > file.heading_line:  # Else it is part of a title.
                faults.append(f"{path}:{number}: {error}")
            continue
        rules.append(rule)
        if number < file.heading_line:
            log.warning("%s:%d: this line is above the headings, but is read as an entry", path, number)
        if isinstance(rule, Entry) and not rule.text.isalnum() and not rule.pos and not rule.label:
            unusual.append((number, rule.text))
    _report(path, faults, len(rules))
    if not file.heading_line:
        _warn_of_separators(path, unusual, len(rules))
    return rules


def _open(path: Path, encoding: str) -> ListFile | RimeFile:
    lines = [(number, line) for number, line in enumerate(read_lines(path, encoding), 1) if line.strip()]
    if lines and names_delimiter(lines[0][1]):
        del lines[0]
    if not lines:
        return ListFile(path, lines)
    number, first = lines[0]
    if plain_name(path).suffix.lower() in (".json", ".jsonl") and first.lstrip().startswith(("[", "{")):
        raise FileError(f"{path}:{number}: JSON is no dictionary format; save it as .csv with text,label")
    return RimeFile(path, lines) if is_rime(path, lines) else ListFile(path, lines)


def _report(path: Path, faults: list[str], good_rows: int) -> None:
    if faults and len(faults) >= good_rows:
        raise FileError(f"{faults[0]} ({len(faults):,} of {len(faults) + good_rows:,} rows are bad)")
    for fault in faults[:_NAMED_ROWS]:
        log.warning("%s; the row is skipped", fault)
    if len(faults) > _NAMED_ROWS:
        log.warning("%s: %d more bad rows are skipped", path, len(faults) - _NAMED_ROWS)


def _warn_of_separators(path: Path, unusual: NumberedLines, entry_count: int) -> None:
    """If most entries hold one separator, it probably parts columns or entries.

    `unusual` has the texts of the bare entries that are not only letters and digits.
    """
    holders = {
        name: [number for number, text in unusual if any(mark in text for mark in marks)]
        for name, marks in _SEPARATORS.items()
    }
    # A label recurs, unlike the last word of a phrase or of a forced split.
    spaced = {number: text for number, text in unusual if " " in text and not text.isascii()}
    last_words = {text.split()[-1] for text in spaced.values()}
    if len(last_words) <= len(spaced) / 2:
        holders["spaces"] = list(spaced)
    for name, numbers in holders.items():
        if len(numbers) > entry_count / 2:
            log.warning(
                "%s: %s are read as parts of entries. If they part columns, save the file as .csv with "
                "headings such as text,label; if they part entries, give each its own line",
                f"{path}:{numbers[0]}",
                name,
            )
            return
