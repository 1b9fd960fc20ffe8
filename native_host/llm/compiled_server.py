"""Child process: the server of the llama-cpp-python extra. It speaks to the host as `embedded_server` does."""

import socket

from native_host.system.stdio import Parent


def serve(parent: Parent) -> None:
    import llama_cpp
    import uvicorn
    from llama_cpp.server.app import create_app
    from llama_cpp.server.settings import ModelSettings, ServerSettings

    if parent.request.get("list_gpus"):
        # The library tells whether it can offload, but not to what.
        parent.reply([{"name": "GPU", "memory": 0}] if llama_cpp.llama_supports_gpu_offload() else [])
        return
    launch = parent.request
    model = ModelSettings(
        model=launch["file"],
        n_ctx=launch["context_size"],
        n_batch=launch["batch"],
        n_gpu_layers=launch["gpu_layers"],
        n_threads=launch["threads"],
        n_threads_batch=launch["threads"],
        logits_all=False,
        use_mlock=False,
        verbose=False,
    )
    app = create_app(server_settings=ServerSettings(api_key=launch["key"]), model_settings=[model])
    listener = socket.create_server(("127.0.0.1", 0))
    parent.reply(f"http://127.0.0.1:{listener.getsockname()[1]}")
    uvicorn.Server(uvicorn.Config(app, log_level="error")).run(sockets=[listener])


if __name__ == "__main__":
    serve(Parent())
