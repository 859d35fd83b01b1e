"""Hard texts under the default settings. They are model-written and model-labelled."""

import json
from pathlib import Path

import pytest

from zhtag import Entry

LINES = Path(__file__).with_name("hard_redactions.jsonl").read_text("utf-8").splitlines()
CASES = [json.loads(line) for line in LINES]


@pytest.mark.parametrize("case", CASES, ids=[case["kind"] for case in CASES])
def test_what_is_personal_goes_and_the_rest_stays(tagger, case):
    dictionary = [Entry(**entry) for entry in case.get("dictionary", [])]
    text = tagger.redact(case["text"], schema=case.get("schema"), dictionary=dictionary).text
    assert [string for string in case["hidden"] if string in text] == []
    assert [string for string in case["kept"] if string not in text] == []
