"""python one_batch.py MODEL PRECISION HEAD...: traces one batch, and prints which providers got nodes."""

import os
import sys
from pathlib import Path

import numpy as np

from zhtag.model import graph, runtime
from zhtag.model.folder import open_folder
from zhtag.model.session import Session


def recording(*arguments, options=runtime._options):
    chosen = options(*arguments)
    chosen.add_session_config_entry("session.record_ep_graph_assignment_info", "1")
    return chosen


def remembering(*arguments):
    sessions.append(runtime.load_on_cuda(*arguments))
    return sessions[-1]


sessions = []
runtime._options, graph.load_on_cuda = recording, remembering
Session._check_answer = lambda *_: None  # It would rightly refuse the stand-in.
model, precision, *heads = sys.argv[1:]
session = Session(open_folder(model), "cuda", precision)
rows = np.full((4, 30), 9, np.int32)
rows[1, 12:] = 0
Path(os.environ["STAND_IN_TRACE"]).write_text("")
assert all(each.dtype == np.float32 and each.shape[:2] == rows.shape for each in session.run(rows, heads))
providers = {each.ep_name for opened in sessions for each in opened.get_provider_graph_assignment_info()}
print("providers:", *providers, flush=True)
os._exit(0)  # Closing the session would add to the trace.
