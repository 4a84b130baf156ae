import json
from datetime import UTC, datetime

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from agents.checks.prompts import CONTROLS, REWRITE
from agents.checks.verifier import Verifier
from agents.config import Config
from agents.evidence.records import Origin, Passage
from agents.evidence.store import Evidence
from agents.llm.model import Model
from agents.testing.judge import hearings, rulings
from agents.testing.prompts import Prompt


def passes(hearing):
    return {"basis": next(iter(hearing.sentences), ""), "verdict": "supported"}


class Bench:
    """A model server whose `rule` and `rewrite` are functions of a `Hearing`.

    Left alone, it gets the control claims right, passes all others and points at the first
    sentence of their passages. If `weak`, it treats the control claims like the rest.
    `answers` holds rulings by a part of the claim, with the words of their basis under "on".
    """

    def __init__(self):
        self.prompts, self.judged, self.rewritten = [], [], []
        self.rule, self.rewrite = passes, lambda hearing: ""
        self.answers, self.schemas = {}, []
        self.status, self.weak = 200, False

    def _rule(self, hearing):
        self.judged.append(hearing.claim)
        for words, answer in self.answers.items():
            if words in hearing.claim:
                answer = answer(hearing) if callable(answer) else answer
                return {
                    "basis": hearing.find(*answer.get("on", ())),
                    "verdict": "supported",
                } | answer
        return self.rule(hearing)

    async def answer(self, request):
        prompt = Prompt(await request.json())
        if self.status != 200:
            return web.json_response({"error": {"message": "No."}}, status=self.status)
        heard = hearings(prompt)
        is_control = any(text in prompt.text for text, *_ in CONTROLS)
        self.prompts += [prompt.text] * (not is_control)
        self.schemas += [prompt.schema["properties"]] * (not is_control)
        if REWRITE in prompt.text:
            self.rewritten += [hearing.claim for hearing in heard.values()]
            reply = {name: {"sentence": self.rewrite(hearing)} for name, hearing in heard.items()}
        elif is_control and self.weak:
            reply = {name: passes(hearing) for name, hearing in heard.items()}
        else:
            reply = rulings(prompt, self._rule)
        message = {"role": "assistant", "content": json.dumps(reply)}
        return web.json_response({"choices": [{"message": message, "finish_reason": "stop"}]})

    def verifier(self, *texts, language="en", model=True, window=128_000, files=None, **options):
        """Passage n is the nth text. It has an origin of its own, unless `files` gives each's."""
        now = datetime.now(UTC)
        files = files or range(1, len(texts) + 1)
        evidence = Evidence(
            [Origin(number=n, url=f"doc:1/{n}", title="File", fetched_at=now) for n in set(files)],
            [Passage(number=n, origin=files[n - 1], text=text) for n, text in enumerate(texts, 1)],
        )
        settings = {"OPENAI_BASE_URL": self.address, "FOOTNOTE_CONTEXT_TOKENS": str(window)}
        model = Model.standalone(Config.load(settings)) if model else None
        return Verifier(evidence, language, judge=model, writer=model, **options)


@pytest.fixture
async def bench():
    bench = Bench()
    app = web.Application()
    app.router.add_post("/v1/chat/completions", bench.answer)
    async with TestServer(app) as server:
        bench.address = str(server.make_url("/v1"))
        yield bench
