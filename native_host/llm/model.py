"""The models of one host: the one that writes, and the small ones that rank passages and check its claims."""

import os
import time
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing, suppress
from typing import Any

from native_host.errors import ModelLoadError, SidelightError
from native_host.llm import files, speed
from native_host.llm.catalogue import CHECKER, EMBEDDER, RERANKER
from native_host.llm.messages import Endpoint, Exchange, Message, Reply
from native_host.llm.rankers import Rankers
from native_host.llm.resident import Resident
from native_host.llm.runtime import Launch, Server, run_server
from native_host.progress import Progress
from native_host.settings import ModelSettings
from native_host.tokens import estimate_tokens

_CHECKER_TOKENS = 512


class Model:
    def __init__(self) -> None:
        self._chat: Resident[Server] = Resident()
        self._checker: Resident[Server] = Resident()
        self._last_prompt = ""
        self._checker_fails_to_load = False
        self.rankers = Rankers()
        self.server_contexts: dict[str, int] = {}
        """By `model.url`, where a server has turned out to hold less than `model.context_size`."""

    @property
    def notice(self) -> str:
        """Names the small models that did not load. Answers go on without them."""
        failing = {
            CHECKER.name: self._checker_fails_to_load,
            RERANKER.name: self.rankers.reranker.fails_to_load,
            EMBEDDER.name: self.rankers.embedder.fails_to_load,
        }
        broken = ((name, file) for name in failing if failing[name] and (file := files.find(name)))
        return " ".join(
            f"The {name} did not load, and was not used. {files.how_to_mend(file)}" for name, file in broken
        )

    async def generate(
        self,
        settings: ModelSettings,
        messages: Sequence[Message],
        *,
        schema: dict[str, Any] | None = None,
        exchange: Exchange | None = None,
    ) -> AsyncGenerator[Reply]:
        """With no messages, it only loads the model."""
        # aiohttp is slow to load, and the key sentences must not wait for it.
        from native_host.llm.client import stream_chat

        if self._chat.busy:
            yield Progress("waiting", "Waiting for the model")
        async with self._chat.turn(settings.idle_seconds):
            if settings.url:
                await self._chat.unload()
                endpoint = Endpoint(settings.url, settings.api_key)
            elif server := self._chat.running(launch := Launch.of(settings)):
                endpoint = server.endpoint
            else:
                yield Progress("loading", f"Loading the model {files.display_name(settings.name)}")
                endpoint = await self._load(launch)
            if not messages:
                return
            yield Progress("prompt", "The model is reading")
            prompt, start, reading = "".join(each["content"] for each in messages), time.perf_counter(), True
            uncached = len(prompt) - len(os.path.commonprefix([prompt, self._last_prompt]))  # noqa: RUF071 (no paths)
            self._last_prompt = prompt
            try:
                async with aclosing(
                    stream_chat(endpoint, settings, messages, schema=schema, exchange=exchange)
                ) as events:
                    async for event in events:
                        stage = event.stage if isinstance(event, Progress) else ""
                        if stage == "loading":
                            uncached = 0  # the wait then says nothing of how fast it reads
                        if reading and not (reading := stage in ("loading", "prompt")) and settings.url:
                            speed.note_reading(settings, uncached, time.perf_counter() - start)
                        yield event
            finally:
                # This runtime notices a closed connection only once it has read the whole prompt.
                if reading and settings.runtime == "llama-cpp-python":
                    await self._chat.unload()

    async def read_ahead(self, settings: ModelSettings, messages: Sequence[Message] = ()) -> None:
        """Loads the model, and leaves the messages in its cache. A failure is for the next answer to report."""
        with suppress(SidelightError):
            async with aclosing(self.generate(settings.model_copy(update={"max_tokens": 1}), messages)) as events:
                async for _ in events:
                    pass

    async def entailment(self, settings: ModelSettings, premise: str, claim: str) -> float | None:
        """The logit for the claim following from the premise. None if the checker is absent or the texts too long."""
        from native_host.llm.client import score_pair

        if not (file := files.find(CHECKER.name)) or estimate_tokens(premise + claim) > _CHECKER_TOKENS * 0.8:
            return None
        # One thread: the chat model is using the others.
        launch = Launch("embedded", str(file), _CHECKER_TOKENS, threads=1, gpu_layers=0, scores_pairs=True)
        async with self._checker.turn(settings.idle_seconds):
            try:
                server = self._checker.running(launch) or await self._checker.load(run_server(launch, _CHECKER_TOKENS))
            except ModelLoadError:
                self._checker_fails_to_load = True
                raise
            self._checker_fails_to_load = False
            return await score_pair(server.endpoint, premise, claim)

    async def aclose(self) -> None:
        await self._chat.aclose()
        await self._checker.aclose()
        await self.rankers.aclose()

    async def _load(self, launch: Launch) -> Endpoint:
        if (tokens_per_second := speed.recorded(launch)) is None:
            await self._chat.unload()
            async with run_server(launch, speed.MEASURING_BATCH) as server:
                tokens_per_second = await speed.measure(server)
        return (await self._chat.load(run_server(launch, speed.batch_size(tokens_per_second)))).endpoint
