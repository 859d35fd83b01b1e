"""One loop, and the objectives that it is handed. `run.py` shows the steps of a run in order."""
