"""Baidu's LAC, in the Python that has it: its PaddlePaddle needs an older numpy than zhtag does.

A line of input is `{"mode": "seg" or "lac", "texts": […]}`. The reply has the results and their seconds.
"""

import json
import sys
import time

import paddle

_BATCH = 64


def main() -> None:
    # PaddlePaddle 2.6 renamed the package that LAC imports.
    paddle.fluid = sys.modules["paddle.fluid"] = paddle.base
    sys.modules["paddle.fluid.core"] = paddle.base.core
    from LAC import LAC

    models = {mode: LAC(mode=mode) for mode in ("seg", "lac")}
    for line in sys.stdin:
        job = json.loads(line)
        texts, run = job["texts"], models[job["mode"]].run
        began = time.perf_counter()
        results = [each for at in range(0, len(texts), _BATCH) for each in run(texts[at : at + _BATCH])]
        print(json.dumps({"seconds": time.perf_counter() - began, "results": results}), flush=True)


if __name__ == "__main__":
    main()
