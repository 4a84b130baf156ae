"""The five extension points. A plugin is a subclass named in the `footnote.plugins` group."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from pydantic import BaseModel, ConfigDict, Field, create_model

from agents.config import Config
from agents.evidence.records import Hit, Query
from agents.paper.draft import Verdict
from agents.paper.paper import Paper
from agents.web.pace import RequestLimit

if TYPE_CHECKING:
    from langgraph.graph import StateGraph

    from agents.asking.plan import Plan

# A release that adds to the API raises the first. Only one that breaks it raises the second.
API_VERSION, OLDEST_API_VERSION = 1, 1


@dataclass(frozen=True)
class Setting:
    """A setting that a plugin reads. Administrators get a field for it on the settings page."""

    name: str
    help: str
    required: bool = True


class Plugin(ABC):
    """The first paragraph of a plugin's docstring is the description that users see."""

    kind: ClassVar[str]
    name: ClassVar[str]
    # The version that it was written for, or all that it works with.
    api_version: ClassVar[int | Collection[int]]
    title: ClassVar[str] = ""
    settings: ClassVar[Sequence[Setting]] = ()

    def __init__(self, config: Config) -> None:
        self.config = config

    @classmethod
    def label(cls) -> str:
        return cls.title or cls.name.replace("_", " ").capitalize()

    @classmethod
    def description(cls) -> str:
        return " ".join(inspect.cleandoc(cls.__doc__ or "").split("\n\n")[0].split())

    def needs(self) -> str:
        """What must be set up before this plugin can work, or an empty string."""
        unset = [s.name for s in self.settings if s.required and not self.config.get(s.name)]
        return f"Set {' and '.join(unset)}." if unset else ""


class Options(BaseModel):
    """Typed fields with defaults. They become form fields, API schema and `--option` keys."""

    model_config = ConfigDict(extra="forbid")


@cache
def _with_best_of(options: type[Options]) -> type[Options]:
    about = (
        "Write this many drafts from the same evidence, and keep the one that the judge prefers."
    )
    best_of = Field(default=1, ge=1, le=5, title="Best of", description=about)
    return create_model(options.__name__, __base__=options, best_of=(int, best_of))


class Strategy(Plugin):
    kind = "strategy"
    options: ClassVar[type[Options]] = Options
    needs_model: ClassVar[bool] = True
    needs_tables: ClassVar[bool] = False
    # Whether the draft only quotes its sources, and is labelled so.
    extractive: ClassVar[bool] = False
    # Keys of the graph's final state that a follow-up question starts with.
    remembers: ClassVar[Sequence[str]] = ()

    def needs(self) -> str:
        if self.needs_model and not self.config.has_model:
            return "It needs a model: choose one in the settings, or set OPENAI_API_KEY."
        return super().needs()

    @classmethod
    def all_options(cls) -> type[Options]:
        """Its own options, and those that the runner offers with every strategy that writes."""
        return _with_best_of(cls.options) if cls.needs_model else cls.options

    @abstractmethod
    def build(self) -> "StateGraph[Any, Any, Any, Any]":
        """Return an uncompiled graph that ends with Markdown in the state's `draft`.

        It is built once and serves many runs: nodes get theirs from `current_run()`.
        """

    async def plan(self, previous: "Plan | None", comment: str) -> "Plan | None":
        """Make a plan, or change one as a reviewer asks. None leaves it to the runner."""
        return None

    async def revise(self, draft: str, comment: str, sections: dict[str, str]) -> str | None:
        """Change a draft as a reviewer asks. None leaves it to the runner."""
        return None


class Source(Plugin):
    """The engine queues, paces, times and retries searches: `search` makes one attempt."""

    kind = "source"
    category: ClassVar[Literal["web", "reference", "papers", "patents", "documents", "mcp"]] = "web"
    # Whether it is searched with sentences that describe the ideal source, not with keywords.
    by_meaning: ClassVar[bool] = False
    # The only language in which queries find anything, if there is just one.
    language: ClassVar[str] = ""
    # Searches at once in a process, and seconds between searches across all processes.
    concurrency: ClassVar[int] = 16
    interval: float = 0
    # These count each `call_service` of a search, across all processes.
    request_limits: Sequence[RequestLimit] = ()

    @property
    def configured(self) -> bool:
        """Whether someone set this source up. Keyless ones serve when nobody set up any."""
        return any(self.config.get(setting.name) for setting in self.settings)

    def address(self, default: str) -> str:
        """The service's address, which `FOOTNOTE_<NAME>_URL` overrides."""
        return self.config.get(f"FOOTNOTE_{self.name.upper()}_URL", default).rstrip("/")

    def endpoint(self, default: str, path: str) -> str:
        """A path at the service's address, to which people may have added it already."""
        return self.address(default).removesuffix(path) + path

    @abstractmethod
    async def search(self, query: Query) -> list[Hit]:
        """Return hits, best first. Raise `ServiceError` on failure: an empty list means none."""


class Exporter(Plugin):
    """Its name is the file suffix and the download's `format`.

    One that `is_record` of the check is offered for no clean copy.
    """

    kind = "exporter"
    is_record: ClassVar[bool] = False
    media_type: ClassVar[str]

    @abstractmethod
    def export(self, paper: Paper) -> bytes: ...


@dataclass(frozen=True)
class Case:
    """A claim and the texts of the passages that should support it."""

    claim: str
    passages: tuple[str, ...]


@dataclass(frozen=True)
class Opinion:
    """`score` runs from 0 to 1, higher when better supported. `quotes` come from the passages."""

    verdict: Verdict
    score: float
    quotes: tuple[str, ...] = ()
    reason: str = ""


class Checker(Plugin):
    kind = "checker"

    @abstractmethod
    async def check(self, cases: Sequence[Case]) -> list[Opinion]:
        """Return one opinion for each case, in order."""


class Tool(Plugin):
    """Offered to research agents, behind the tools gate. Its result is stored as evidence."""

    kind = "tool"
    arguments: ClassVar[type[BaseModel]]
    # Whether it keeps its arguments on this machine, and so may serve documents-only reports.
    private: ClassVar[bool] = False

    @abstractmethod
    async def call(self, arguments: Any) -> list[Hit]: ...
