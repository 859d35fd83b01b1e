"""Splitting a row that a spreadsheet may have written."""

import csv


def cells(line: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=delimiter, strict=True), [])
    except csv.Error:  # A bare quotation mark is a token like any other.
        return line.split(delimiter)
