"""The vision model: granite-docling in the embedded runtime, or on the server that `ocr.vision_url` names."""

import base64
from contextlib import aclosing

from native_host.llm import files
from native_host.llm.catalogue import VISION
from native_host.llm.messages import CutShort, Endpoint, PictureMessage
from native_host.llm.resident import Resident
from native_host.llm.runtime import Launch, Server, run_server
from native_host.settings import ModelSettings, Settings
from native_host.system.hardware import physical_cores
from ocr.vision.viewer import Pieces

_CONTEXT, _BATCH = 8192, 512


class VisionModel:
    def __init__(self) -> None:
        self._resident: Resident[Server] = Resident()

    async def look(self, settings: Settings, png: bytes, instruction: str, most_tokens: int) -> Pieces:
        from native_host.llm.client import stream_chat  # aiohttp is slow to load

        sampling = ModelSettings(max_tokens=most_tokens, remote_name=settings.ocr.vision_remote_name)
        async with self._resident.turn(settings.model.idle_seconds):
            endpoint = await self._endpoint(settings)
            reading = True
            try:
                reply = stream_chat(endpoint, sampling, [_message(png, instruction)], special_tokens=True)
                async with aclosing(reply):
                    async for event in reply:
                        if isinstance(event, str | CutShort):
                            reading = False
                            yield event if isinstance(event, str) else None
            finally:
                # The server notices a closed connection only once it has been through every tile.
                if reading:
                    await self._resident.unload()

    async def aclose(self) -> None:
        await self._resident.aclose()

    async def _endpoint(self, settings: Settings) -> Endpoint:
        if settings.ocr.vision_url:
            await self._resident.unload()
            return Endpoint(settings.ocr.vision_url, settings.ocr.vision_api_key, setting="ocr.vision_")
        file, projector = files.require(VISION.name), files.projector_for(VISION.name)
        threads = settings.model.threads or physical_cores()
        launch = Launch("embedded", str(file), _CONTEXT, threads, settings.model.gpu_layers, projector=str(projector))
        return (self._resident.running(launch) or await self._resident.load(run_server(launch, _BATCH))).endpoint


def _message(png: bytes, instruction: str) -> PictureMessage:
    picture = {"url": f"data:image/png;base64,{base64.b64encode(png).decode()}"}
    return {
        "role": "user",
        "content": [{"type": "image_url", "image_url": picture}, {"type": "text", "text": instruction}],
    }
