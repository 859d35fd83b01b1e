"""Loading a folder's graph into onnxruntime."""

import os

from zhtag.model.folder import WEIGHTS

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Read when onnxruntime is imported.
import onnxruntime as onnxruntime

CUDA, CPU = "CUDAExecutionProvider", "CPUExecutionProvider"
# Every attention kernel but cuDNN's, which builds and keeps a plan for each shape of batch.
_ATTENTION_KERNELS = 23


def load_on_cpu(
    graph: bytes, weights: bytes, threads: int, once: bool = False
) -> onnxruntime.InferenceSession:
    """A graph that is to run `once` expands each weight as it comes to it, and keeps none."""
    options = _options(weights, threads)
    if once:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.enable_cpu_mem_arena = False
    return onnxruntime.InferenceSession(graph, options, providers=[CPU], enable_fallback=False)


def load_on_cuda(graph: bytes, weights: bytes, device_id: int) -> onnxruntime.InferenceSession:
    # With TF32, which is on by default, products in fp32 would keep no more digits than in fp16.
    provider = CUDA, {"device_id": device_id, "sdpa_kernel": _ATTENTION_KERNELS, "use_tf32": 0}
    return onnxruntime.InferenceSession(
        graph, _options(weights, 1), providers=[provider], enable_fallback=False
    )


def _options(weights: bytes, threads: int) -> onnxruntime.SessionOptions:
    options = onnxruntime.SessionOptions()
    # Given a path, onnxruntime maps the weights, and a copy over the file would change a running model.
    # Loading copies what the graph needs of them.
    options.add_external_initializers_from_files_in_memory([WEIGHTS], [weights], [len(weights)])
    options.intra_op_num_threads = threads
    options.log_severity_level = 4  # Failures are raised, and reported once, by us.
    # Memory patterns are planned and kept for each input shape, and ours vary without end.
    options.enable_mem_pattern = False
    # Idle threads would spin after a run, on the cores that decoding and the event loop need just then.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return options
