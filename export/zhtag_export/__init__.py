"""Training, evaluation and conversion to ONNX."""

from zhtag.moved import keep_old_paths

_MOVED = {
    "characters": "network.characters",
    "checkpoint": "network.checkpoint",
    "evaluate": "evaluation.report",
    "fusion": "network.fusion",
    "graph": "convert.transformer_graph",
    "layout": "network.layout",
    "parity": "convert.parity",
    "quantize": "network.quantize",
    "scoring": "evaluation.scoring",
    "training.augment": "data.augment",
    "training.bases": "network.bases",
    "training.calibration": "evaluation.calibration",
    "training.features": "network.glyphs",
    "training.heads": "network.heads",
    "training.label_cache": "training.distill.label_cache",
    "training.launch": "commands.launch",
    "training.masking": "training.pretrain.masking",
    "training.mentions": "data.mentions",
    "training.pairs": "training.pretrain.pairs",
    "training.partial": "data.partial",
    "training.richest": "data.richest",
    "training.samples": "data.samples",
    "training.similar": "training.pretrain.similar",
    "training.stream": "data.stream",
    "training.students": "training.distill.students",
    "training.swaps": "data.swaps",
    "training.teacher": "training.distill.teacher",
}
_SPLIT = {
    "training.data": ("data.reading", "data.splits"),
    "training.plan": ("recipes.plan", "recipes.files"),
}
keep_old_paths({f"{__name__}.{old}": f"{__name__}.{new}" for old, new in _MOVED.items()})
keep_old_paths(
    {f"{__name__}.{old}": tuple(f"{__name__}.{each}" for each in new) for old, new in _SPLIT.items()}
)
