"""The models that Sidelight knows by name, and which suits a machine."""

from dataclasses import dataclass

from native_host.errors import ModelUnavailableError
from native_host.system.hardware import GB


@dataclass(frozen=True, slots=True)
class CatalogueModel:
    name: str
    reference: str
    """A hub repository, with the quantisation to take from it."""
    download_gb: float
    use: str
    wants_gpu: bool = False


TINY = CatalogueModel("tiny", "HuggingFaceTB/SmolLM2-360M-Instruct", 0.7, "Last resort: quick, weak, English only")
CATALOGUE = (
    CatalogueModel("qwen3.5-4b", "ggml-org/Qwen3.5-4B-GGUF:Q4_K_M", 3.0, "Best, with a GPU or Apple Silicon", True),
    CatalogueModel("qwen3-4b", "Qwen/Qwen3-4B-GGUF:Q4_K_M", 2.5, "Second choice with a GPU", True),
    CatalogueModel("qwen3.5-0.8b", "ggml-org/Qwen3.5-0.8B-GGUF:Q8_0", 0.8, "Best on a CPU"),
    CatalogueModel("qwen3-0.6b", "Qwen/Qwen3-0.6B-GGUF:Q8_0", 0.6, "Second choice on a CPU"),
    TINY,
)
CHECKER = CatalogueModel("checker", "cross-encoder/nli-MiniLM2-L6-H768", 0.3, "Not for chat: cites paraphrased claims")
RERANKER = CatalogueModel(
    "reranker", "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1", 0.5, "Not for chat: picks the passages that answer"
)
EMBEDDER = CatalogueModel(
    "embedder", "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", 0.5, "Not for chat: searches by meaning"
)
HELPERS = (CHECKER, RERANKER, EMBEDDER)
VISION = CatalogueModel("vision", "ibm-granite/granite-docling-258M", 0.5, "Not for chat: reads scanned formulas")
VISION_GGUF_REPOSITORY = "ggml-org/granite-docling-258M-GGUF"
NOUGAT = {
    size: CatalogueModel(
        f"nougat-{size}", f"facebook/nougat-{size}", gb, "For --engine nougat; non-commercial use only"
    )
    for size, gb in (("small", 1.0), ("base", 1.4))
}
_NOT_FOR_CHAT = (*HELPERS, VISION, *NOUGAT.values())
NAMED = (*CATALOGUE, *_NOT_FOR_CHAT)
# A 4B model's weights and context, with room left for the browser.
_GPU_MEMORY_NEEDED = 5.8 * GB


def reference_for(name: str) -> str:
    return next((model.reference for model in NAMED if model.name == name), name)


def is_nougat(name: str) -> bool:
    return any(reference_for(name) == model.reference for model in NOUGAT.values())


def is_ranker(name: str) -> bool:
    return reference_for(name) in (RERANKER.reference, EMBEDDER.reference)


def is_for_chat(name: str) -> bool:
    return all(reference_for(name) != model.reference for model in _NOT_FOR_CHAT)


def require_chat_model(name: str) -> None:
    if not is_for_chat(name):
        raise ModelUnavailableError(f"The model {name} cannot chat. `sidelight models` lists the models that can.")


def preferred(gpu_memory: int) -> list[CatalogueModel]:
    """The models to try, best first, given the memory of the GPU that the runtime can use (0 for none)."""
    return [model for model in CATALOGUE if not model.wants_gpu or gpu_memory >= _GPU_MEMORY_NEEDED]
