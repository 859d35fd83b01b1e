"""One loop, and the objectives that it is handed."""
