"""Starts ONNX networks on the processor, with the runtime's telemetry off."""

import os
from typing import Any


def open_network(file: str, threads: int, *, keeps_memory: bool = True) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    # Every input has another shape, so a plan of its memory would never be used twice.
    options.enable_mem_pattern = False
    options.enable_cpu_mem_arena = keeps_memory
    return onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])
