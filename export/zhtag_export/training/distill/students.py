"""A new student's first weights, taken from its teacher."""

import copy
from dataclasses import replace

import numpy as np

from zhtag.errors import InputError
from zhtag_export.network.checkpoint import Checkpoint
from zhtag_export.network.transformer import Network

_HEAD_WIDTH = 64


def new_student(teacher: Checkpoint, layers: int, width: int) -> Checkpoint:
    """At the teacher's width, evenly spaced layers of it; else new layers on its embeddings' main axes."""
    if width > teacher.config.hidden_size or layers > teacher.config.num_hidden_layers:
        shape = f"{teacher.config.num_hidden_layers} layers of {teacher.config.hidden_size}"
        raise InputError(f"--layers and --width may not exceed the teacher's {shape}")
    config = copy.deepcopy(teacher.config)
    config.num_hidden_layers = layers
    if width == teacher.config.hidden_size:
        tensors = {name: each for name, each in teacher.tensors.items() if ".layer." not in name}
        for layer in range(layers):
            source = f".layer.{layer * teacher.config.num_hidden_layers // layers}."
            for name, each in teacher.tensors.items():
                if source in name:
                    tensors[name.replace(source, f".layer.{layer}.")] = each
        return replace(teacher, config=config, tensors=tensors)

    heads = next(count for count in range(max(width // _HEAD_WIDTH, 1), 0, -1) if width % count == 0)
    config.update({"hidden_size": width, "intermediate_size": 4 * width, "num_attention_heads": heads})
    tensors = Network(config, teacher.heads).tensors()
    names = [f"bert.embeddings.{table}_embeddings.weight" for table in ("word", "position")]
    names += [name for name in ("pinyin_embeddings.weight",) if name in tensors]
    tensors |= {name: each for name, each in teacher.tensors.items() if name.startswith("transitions.")}
    centred = [teacher.tensors[name] - teacher.tensors[name].mean(axis=0) for name in names]
    axes = np.linalg.eigh(centred[0].T @ centred[0])[1][:, -width:]
    for name, table in zip(names, centred, strict=True):
        tensors[name] = np.ascontiguousarray(table @ axes)
    return replace(teacher, config=config, tensors=tensors)
