"""The one schema of settings, and the file that holds them."""

from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

import tomlkit
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, field_validator
from tomlkit.exceptions import TOMLKitError

from native_host import paths
from native_host.errors import SettingsError


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, str_strip_whitespace=True)


def _api_root(url: str) -> str:
    if not url:
        return url
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("it must look like http://127.0.0.1:11434/v1")
    if parts.username:
        raise ValueError("put the key in model.api_key or ocr.vision_api_key, not in the address")
    return url.rstrip("/").removesuffix("/chat/completions") + ("" if parts.path.strip("/") else "/v1")


_ApiRoot = Annotated[str, AfterValidator(_api_root)]


class ModelSettings(_Section):
    name: str = Field(default="", description="The local model: a catalogue name, a hub repository or a GGUF file.")
    runtime: Literal["embedded", "llama-cpp-python"] = Field(
        default="embedded", description="`embedded` or `llama-cpp-python`."
    )
    url: _ApiRoot = Field(default="", description="An OpenAI-compatible server to use instead of the local model.")
    api_key: str = Field(default="", description="The key for `model.url`.")
    remote_name: str = Field(
        default="", description="The model to ask `model.url` for. Empty: the first that it lists."
    )
    max_tokens: int = Field(default=400, ge=1, description="The longest answer, in tokens.")
    temperature: float = Field(default=0.0, ge=0, le=2, description="Randomness; 0 always takes the likeliest word.")
    top_p: float = Field(default=0.95, gt=0, le=1, description="Sample from this share of the likeliest words.")
    top_k: int = Field(default=40, ge=0, description="Sample from this many of the likeliest words; 0 for no limit.")
    repeat_penalty: float = Field(default=1.0, gt=0, description="Above 1 discourages repeating, and quoting too.")
    context_size: int = Field(
        default=4096, ge=512, description="Tokens that prompt and answer must fit in, on any server."
    )
    threads: int = Field(default=0, ge=0, description="CPU threads; 0 for one per physical core.")
    gpu_layers: int = Field(default=-1, ge=-1, description="Layers on the GPU; -1 for all that fit, 0 for none.")
    idle_seconds: float = Field(
        default=600, ge=0, description="Unload the local model after this long unused; 0 for never."
    )


class PackSettings(_Section):
    max_chars: int = Field(
        default=0, ge=0, description="Characters of the source shown to the model; 0 to size it by speed."
    )


class OcrSettings(_Section):
    languages: str = Field(
        default="", description="Tesseract's languages for scans, such as `rus+eng`. Empty: chosen for each page."
    )
    vision_url: _ApiRoot = Field(
        default="", description="A server of granite-docling to use instead of the local vision model."
    )
    vision_api_key: str = Field(default="", description="The key for `ocr.vision_url`.")
    vision_remote_name: str = Field(
        default="", description="The model to ask `ocr.vision_url` for. Empty: the first that it lists."
    )
    nougat_size: Literal["small", "base"] = Field(default="small", description="Which Nougat: `small` or `base`.")
    device: Literal["auto", "cpu", "gpu"] = Field(
        default="auto", description="Where Nougat runs: `cpu`, `gpu`, or `auto` for a GPU if there is one."
    )
    precision: Literal["auto", "half", "full"] = Field(
        default="auto", description="Nougat's precision: `half`, `full`, or `auto` for half on a GPU."
    )


class SearchSettings(_Section):
    enabled: bool = Field(default=True, description="False turns web search off.")


class FetchSettings(_Section):
    allow_private: bool = Field(
        default=False, description="Let results and links lead to this machine and its private network."
    )


class CacheSettings(_Section):
    max_megabytes: int = Field(default=500, ge=0, description="Disk space for pages read from PDFs; 0 keeps none.")


class DiscoverySettings(_Section):
    ports: tuple[Annotated[int, Field(ge=1, le=65535)], ...] = Field(
        default=(11434, 1234, 9931, 8080, 5000),
        description="Loopback ports where `setup` and `doctor` look for servers.",
    )

    @field_validator("ports", mode="before")
    @classmethod
    def _split(cls, ports: object) -> object:
        return ports.replace(",", " ").split() if isinstance(ports, str) else ports


class Settings(_Section):
    model: ModelSettings = ModelSettings()
    pack: PackSettings = PackSettings()
    ocr: OcrSettings = OcrSettings()
    search: SearchSettings = SearchSettings()
    fetch: FetchSettings = FetchSettings()
    cache: CacheSettings = CacheSettings()
    discovery: DiscoverySettings = DiscoverySettings()

    def flat(self) -> dict[str, Any]:
        sections = self.model_dump(mode="json")
        return {f"{section}.{name}": value for section in sections for name, value in sections[section].items()}


def load() -> Settings:
    return _validated(_read_file().unwrap(), f" in {paths.settings_file()}")


def require_known(key: str) -> None:
    if key not in Settings().flat():
        raise SettingsError(f"There is no setting named {key}. `sidelight config get` lists them.")


def store(key: str, value: str | None) -> None:
    """Sets one key, or with None returns it to its default. The rest of the file, comments too, stays as it is."""
    from filelock import FileLock  # slow to load, and most runs only read

    require_known(key)
    section, name = key.split(".")
    checked = None if value is None else _validated({section: {name: value}}, "").flat()[key]
    paths.home().mkdir(parents=True, exist_ok=True, mode=0o700)
    with FileLock(paths.home() / "settings.lock"):
        document = _read_file()
        table = document.setdefault(section, tomlkit.table())
        if not isinstance(table, dict):
            raise SettingsError(f"In {paths.settings_file()}, {section} must be a heading: [{section}].")
        if checked is None:
            table.pop(name, None)
        else:
            table[name] = checked
        paths.write_private(paths.settings_file(), tomlkit.dumps(document))


def _read_file() -> tomlkit.TOMLDocument:
    try:
        return tomlkit.parse(paths.settings_file().read_text("utf-8-sig"))
    except FileNotFoundError:
        return tomlkit.document()
    except (TOMLKitError, UnicodeError) as error:
        raise SettingsError(f"{paths.settings_file()} is not valid TOML in UTF-8: {error}") from error


def _validated(values: dict[str, Any], where: str) -> Settings:
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(map(str, first["loc"][:2]))
        reason = "there is no such setting" if first["type"] == "extra_forbidden" else first["msg"]
        raise SettingsError(f"Cannot use {key}{where}: {reason.removeprefix('Value error, ')}.") from error
