"""Queueing, batching and workers. Nothing here knows of HTTP."""
