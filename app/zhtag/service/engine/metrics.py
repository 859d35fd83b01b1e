"""Prometheus metrics. Every label comes from a fixed set."""

import os
from collections.abc import Collection
from pathlib import Path

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector, mark_process_dead

SHARED_FOLDER = "PROMETHEUS_MULTIPROC_DIR"  # Set when several workers add up their metrics.

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120)


class Metrics:
    def __init__(self) -> None:
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)

        def counter(name: str, text: str, *labels: str) -> Counter:
            return Counter(f"zhtag_{name}", text, labels, registry=registry)

        def histogram(name: str, text: str, buckets: Collection[float], *labels: str) -> Histogram:
            return Histogram(f"zhtag_{name}", text, labels, buckets=list(buckets), registry=registry)

        def total(name: str, text: str, *labels: str) -> Gauge:
            return Gauge(f"zhtag_{name}", text, labels, registry=registry, multiprocess_mode="livesum")

        self.requests = counter("requests_total", "Requests answered.", "route", "status")
        self.characters = counter("characters_total", "Characters tagged.")
        self.abandoned = counter("abandoned_tokens_total", "Queued tokens dropped with their request.")
        self.failures = counter("inference_failures_total", "Runs of the model that failed.")
        self.request_duration = histogram("request_duration_seconds", "Time to answer.", _SECONDS, "route")
        self.queue_duration = histogram(
            "queue_duration_seconds", "Wait for a request's first batch.", _SECONDS
        )
        self.inference_duration = histogram("inference_duration_seconds", "Time to run a batch.", _SECONDS)
        self.batch_size = histogram("batch_size", "Windows in a batch.", [2**n for n in range(13)])
        self.batch_tokens = histogram(
            "batch_tokens", "Padded tokens in a batch.", [2**n for n in range(4, 17)]
        )
        self.queue_tokens = total("queue_tokens", "Tokens waiting for the model.")
        self.in_flight = total("requests_in_flight", "Tagging requests that are being read or answered.")
        self.buffered_bytes = total("buffered_bytes", "Bytes of large bodies and replies that are held.")
        self.queue_capacity = total("queue_capacity_tokens", "Tokens that may wait.")
        self.model = total(
            "model_info", "Workers that run the model so.", "device", "provider", "precision", "device_id"
        )
        self.dictionary_broken = total("dictionary_broken", "Workers whose last dictionary reload failed.")
        self.unready = total("unready_workers", "Workers that are draining or whose model keeps failing.")

    def render(self) -> bytes:
        return generate_latest(self._of_all_workers())

    def device_ids(self) -> list[int]:
        """The GPUs that the workers run on."""
        family = next(each for each in self._of_all_workers().collect() if each.name == "zhtag_model_info")
        return sorted({int(gpu) for sample in family.samples if (gpu := sample.labels["device_id"])})

    def _of_all_workers(self) -> CollectorRegistry:
        folder = os.environ.get(SHARED_FOLDER)
        if not (folder and Path(folder).is_dir()):  # It goes when the supervisor dies.
            return self._registry
        registry = CollectorRegistry()
        MultiProcessCollector(registry)
        return registry


def forget_dead_workers() -> None:
    """Their counts stay, but their gauges would be added to the living ones' for ever."""
    if SHARED_FOLDER not in os.environ or os.name != "posix":
        return
    for file in Path(os.environ[SHARED_FOLDER]).glob("gauge_live*.db"):
        pid = int(file.stem.rpartition("_")[2])
        try:
            os.kill(pid, 0)  # Signal 0 only asks whether the process exists.
        except ProcessLookupError:
            mark_process_dead(pid)
