"""What users would write instead: a transformers pipeline on the same weights, behind FastAPI."""

import argparse
import threading
from pathlib import Path
from typing import Any

import torch
import uvicorn
from fastapi import FastAPI
from pydantic import BaseModel
from tokenizers import Regex, Tokenizer, models, pre_tokenizers, processors
from transformers import BertForTokenClassification, PreTrainedTokenizerFast, pipeline

from zhtag.text.document import CLS, SEP
from zhtag_export.network.checkpoint import Checkpoint, load_checkpoint

_STAND_INS = 0x4E00


class Texts(BaseModel):
    texts: list[str]
    batch_size: int


def classifier(checkpoint: Checkpoint) -> BertForTokenClassification:
    checkpoint.config.id2label = dict(enumerate(checkpoint.heads["fine"].labels))
    model = BertForTokenClassification(checkpoint.config)
    tensors = {name.replace("heads.fine", "classifier"): each for name, each in checkpoint.tensors.items()}
    model.load_state_dict({name: torch.tensor(tensors[name]) for name in model.state_dict()})
    model.eval()
    return model


def folding(checkpoint: Checkpoint) -> list[int]:
    """For `str.translate`. A vocabulary cannot give several characters one token, as zhtag's table does."""
    table: list[int] = (checkpoint.character_ids + _STAND_INS).tolist()
    return table


def tokenizer(checkpoint: Checkpoint) -> PreTrainedTokenizerFast:
    """A Rust tokenizer with one character for each token, as `folding` leaves them."""
    ids = checkpoint.character_ids
    vocabulary = {chr(_STAND_INS + token): token for token in range(SEP + 1, ids.max() + 1)}
    vocabulary |= {"[PAD]": 0, "[UNK]": 1, "[CLS]": CLS, "[SEP]": SEP}
    core = Tokenizer(models.WordLevel(vocabulary, "[UNK]"))
    core.pre_tokenizer = pre_tokenizers.Split(Regex("."), "isolated")
    core.post_processor = processors.BertProcessing(("[SEP]", SEP), ("[CLS]", CLS))
    return PreTrainedTokenizerFast(tokenizer_object=core, pad_token="[PAD]", unk_token="[UNK]")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int)
    parser.add_argument("--model", type=Path, required=True)
    parser.add_argument("--device")
    options = parser.parse_args()
    checkpoint = load_checkpoint(options.model)
    model: Any = classifier(checkpoint)
    model = model.half() if options.device == "cuda" else model
    tag = pipeline("token-classification", model, tokenizer=tokenizer(checkpoint), device=options.device)
    app, lock, table = FastAPI(), threading.Lock(), folding(checkpoint)

    @app.get("/health/ready")
    def ready() -> None: ...

    @app.post("/segment")
    def segment(body: Texts) -> dict[str, Any]:
        with lock:
            tagged: Any = tag([text.translate(table) for text in body.texts], batch_size=body.batch_size)
        results = []
        for text, tokens in zip(body.texts, tagged, strict=True):
            starts = sorted({0, *(token["start"] for token in tokens if token["entity"] in "BS")})
            spans = list(zip(starts, [*starts[1:], len(text)], strict=True))
            results.append({"words": [text[start:end] for start, end in spans], "spans": spans})
        return {"results": results}

    uvicorn.run(app, port=options.port, log_level="warning")


if __name__ == "__main__":
    main()
