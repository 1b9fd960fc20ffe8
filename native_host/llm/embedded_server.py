"""Child process: llama.cpp's own server, from the xllamacpp wheel. Replies with its address once it is ready."""

import threading
from typing import Any

from native_host.llm.priority import lower_priority
from native_host.system.stdio import Parent

_PROMPT_CACHE_MIB = 256  # llama.cpp's default would let it grow to 8 GiB


def serve(parent: Parent) -> None:
    import xllamacpp

    if parent.request.get("list_gpus"):
        devices = xllamacpp.get_device_info()
        parent.reply([_described(device) for device in devices if device["type"].name.endswith("_GPU")])
        return
    launch = parent.request
    params = xllamacpp.CommonParams()
    params.model.path = launch["file"]
    params.hostnames = ["127.0.0.1"]
    params.api_keys = [launch["key"]]
    params.cors_origins = ""
    params.ui = params.endpoint_slots = params.warmup = False
    params.offline = True
    params.verbosity = 1  # errors only, so that no prompt is logged
    params.n_ctx = launch["context_size"]
    params.n_parallel = 1
    params.n_batch = launch["batch"]
    params.n_ubatch = min(launch["batch"], 512)
    params.n_gpu_layers = launch["gpu_layers"]
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = launch["threads"]
    params.cache_ram_mib = _PROMPT_CACHE_MIB
    params.embedding = launch["scores_pairs"]
    if launch["scores_pairs"]:
        params.pooling_type = xllamacpp.llama_pooling_type.LLAMA_POOLING_TYPE_RANK
    if launch["projector"]:
        lower_priority()
        params.mmproj.path = launch["projector"]
        params.mmproj_use_gpu = launch["gpu_layers"] != 0
        params.special = True  # DocTags are special tokens
        params.cache_ram_mib = 0  # no picture comes twice
    server = xllamacpp.Server(params)
    parent.reply(server.listening_address)
    threading.Event().wait()


def _described(device: dict[str, Any]) -> dict[str, Any]:
    return {"name": device["description"], "memory": device["memory_total"]}


if __name__ == "__main__":
    serve(Parent())
