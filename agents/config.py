"""The engine's settings, read from names such as `FOOTNOTE_MODEL`."""

import json
import re
from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Any, Self
from urllib.parse import quote, urlsplit

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PositiveFloat,
    PositiveInt,
    ValidationError,
)

from agents.errors import ConfigError
from agents.validation import explain

DEFAULT_MODEL = "gpt-5.4-mini"
SECRET_NAME = re.compile(r"(KEY|TOKEN|SECRET|PASSWORD)$")
# What people give local servers in place of a key. These are ordinary words, and stay readable.
PLACEHOLDERS = {"lm-studio", "lmstudio", "not-needed", "anything", "password", "whatever"}
OLLAMA_PORT, LM_STUDIO_PORT = 11434, 1234


def _split(value: Any) -> Any:
    return value.replace(",", " ").split() if isinstance(value, str) else value


def _address(value: str) -> str:
    parts = urlsplit(value)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("write a full address, such as http://localhost:11434/v1")
    return value.rstrip("/")


Names = Annotated[tuple[str, ...], BeforeValidator(_split)]
Prices = Annotated[dict[str, tuple[float, float]], BeforeValidator(json.loads)]


class Config(BaseModel):
    """Typed settings. A field `max_words` is the setting `FOOTNOTE_MAX_WORDS`."""

    model_config = ConfigDict(frozen=True, alias_generator=lambda name: f"FOOTNOTE_{name.upper()}")

    raw: dict[str, str] = Field(default_factory=dict, repr=False)

    api_key: str = Field(default="", alias="OPENAI_API_KEY", repr=False)
    base_url: Annotated[str, AfterValidator(_address)] = Field(default="", alias="OPENAI_BASE_URL")
    model: str = DEFAULT_MODEL
    fast_model: str = ""
    judge_model: str = ""
    reasoning_effort: Annotated[str, Field(pattern=r"^[a-z]{0,20}$")] = ""
    context_tokens: Annotated[int, Field(ge=1024)] | None = None
    model_concurrency: PositiveInt | None = None
    model_timeout: PositiveFloat | None = None
    prices: Prices = {}
    embedding_model: str = "Xenova/all-MiniLM-L6-v2"
    embedding_languages: Names = ()

    sources: Names = ()
    source_timeout: PositiveFloat = 20
    allow_hosts: Names = ()
    page_proxy: str = Field(default="", repr=False)
    checkers: Names = ()
    judge_all: bool = False

    max_question_chars: PositiveInt = 10_000
    min_words: PositiveInt = 50
    max_words: PositiveInt = 10_000
    max_file_mb: PositiveFloat = 100
    max_file_pages: PositiveInt = 3_000
    max_unpacked_mb: PositiveFloat = 500
    file_timeout: PositiveFloat = 120
    max_page_mb: PositiveFloat = 20
    max_redirects: Annotated[int, Field(ge=0)] = 5
    page_timeout: PositiveFloat = 15
    # These three hold where they are set. Otherwise a run's limits follow its depth and length.
    max_model_calls: PositiveInt = 300
    max_tokens: PositiveInt = 1_000_000
    max_run_minutes: PositiveFloat = 60
    max_open_reports: PositiveInt = 200

    @classmethod
    def load(cls, values: Mapping[str, str]) -> Self:
        """Read settings by their public names. A blank value counts as unset."""
        raw = {name: value.strip() for name, value in values.items() if value.strip()}
        try:
            return cls.model_validate({**raw, "FOOTNOTE_RAW": raw})
        except ValidationError as error:
            problems = (f"{e['loc'][0]} is not valid: {explain(e)}" for e in error.errors())
            raise ConfigError(" ".join(problems)) from None

    def get(self, name: str, default: str = "") -> str:
        """Return any setting by name, a plugin's own included."""
        return self.raw.get(name, default)

    @property
    def has_model(self) -> bool:
        return bool(self.api_key or self.base_url)

    @property
    def is_ollama(self) -> bool:
        parts = urlsplit(self.base_url)
        return parts.port == OLLAMA_PORT or parts.hostname == "ollama"

    @property
    def serves_one_call(self) -> bool:
        """Whether the address is that of a desktop server, which answers one call at a time."""
        return self.is_ollama or urlsplit(self.base_url).port == LM_STUDIO_PORT

    @cached_property
    def secrets(self) -> list[str]:
        keys = (value for name, value in self.raw.items() if SECRET_NAME.search(name))
        found = {key for key in keys if len(key) >= 8 and key.lower() not in PLACEHOLDERS}
        # A database's password may be an ordinary word, so it goes only where it is in an address.
        found |= {
            login for v in self.raw.values() for login in re.findall(r"://[^/:]*(:[^/]+@)", v)
        }
        spellings = {form for secret in found for form in (secret, quote(secret, safe=""))}
        return sorted((form for form in spellings if len(form) >= 4), key=len, reverse=True)

    def redact(self, text: str) -> str:
        """Remove every service key from text that is about to be stored or shown."""
        for secret in self.secrets:
            text = text.replace(secret, "[redacted]")
        return text
