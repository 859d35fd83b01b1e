"""The model card's scores: a model on each public test set, through the code that serves it."""

import argparse
import re
from dataclasses import replace
from itertools import pairwise

import opencc

from texts import public
from zhtag.cli.options import add_model, load_tagger
from zhtag_export.corpora.sentence import Sentence, relabelled
from zhtag_export.evaluation.scoring import by_label, calibration, compare, overall, sentence_mean

# The types that count, for the sets that have others too.
TYPES = {
    "weibo": {"PER.NAM": "PER", "LOC.NAM": "LOC", "GPE.NAM": "LOC", "ORG.NAM": "ORG"},
    "cmner": {"PER": "PER", "LOC": "LOC", "ORG": "ORG"},
}
SETS = {
    "pd": ("fine", "pd-cws-test.txt"),
    "pku": ("fine", "pku_test_gold.utf8"),
    "wikipedia": ("fine", "zh_gsdsimp-ud-dev.conllu"),
    "msr": ("coarse", "msr_test_gold.utf8"),
    "pos": ("pos", "pd-cws-test.txt"),
    "msra": ("ner", "msra-ner-test.txt"),
    "aishell": ("ner", "modern/aishell-test.txt"),
    "cmner": ("ner", "modern/cmner-test.txt"),
    "uner": ("ner", "modern/uner-test.iob2"),
    "cluener": ("ner_fine", "clue.tgz/dev.json"),
    "weibo": ("ner", "weiboNER_2nd_conll.dev"),
}


def in_traditional(sentences: list[Sentence]) -> list[Sentence]:
    """In Taiwan's characters. The words stay the mainland's, so the labels still fit."""
    convert = opencc.OpenCC("s2tw").convert
    return [
        replace(each, text=text) for each in sentences if len(text := convert(each.text)) == len(each.text)
    ]


def with_parts_of_speech(sentences: list[Sentence]) -> list[Sentence]:
    """The test set has only words, but was cut from the tagged corpus, at its stops."""
    tagged: dict[str, Sentence] = {}
    for paragraph in public("pd1998.txt.gz"):
        stops = [stop.start() for stop in re.finditer("[。！？；]", paragraph.text)]
        for before, end in pairwise([-1, *stops, len(paragraph.text)]):
            tagged.setdefault(paragraph.text[before + 1 : end], paragraph.part(before + 1, end))
    return [tagged[each.text] for each in sentences if each.text in tagged]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=SETS, default=list(SETS))
    parser.add_argument("--traditional", action="store_true", help="convert the sentences first")
    add_model(parser)
    options = parser.parse_args()
    tagger = load_tagger(options)
    for name in options.only:
        task, file = SETS[name]
        if task not in tagger.manifest.heads:
            continue
        sentences = [relabelled(each, TYPES.get(name)) for each in public(file)]
        if task == "pos":
            sentences = with_parts_of_speech(sentences)
        compared = compare(tagger, task, in_traditional(sentences) if options.traditional else sentences)
        figures = {"F1": overall(compared).f1, "sentence mean": sentence_mean(compared).f1}
        if task.startswith("ner"):
            figures["calibration error"] = calibration(compared)[0]
            figures |= {label: score.f1 for label, score in by_label(compared).items()}
        shown = ", ".join(f"{label} {value:.2f}" for label, value in figures.items())
        print(f"{task} on {len(compared):,} sentences of {file}: {shown}", flush=True)


if __name__ == "__main__":
    main()
