"""What the settings page offers: its fields, and presets for the usual model servers."""

from dataclasses import dataclass

from agents.config import DEFAULT_MODEL
from agents.kit.registry import installed

ADDRESS, KEY, MODEL = "OPENAI_BASE_URL", "OPENAI_API_KEY", "FOOTNOTE_MODEL"
WEBHOOK, WEBHOOK_SECRET = "FOOTNOTE_WEBHOOK_URL", "FOOTNOTE_WEBHOOK_SECRET"


@dataclass(frozen=True)
class Offer:
    name: str
    label: str
    help: str


MODEL_SETTINGS = [
    Offer(ADDRESS, "Address", "Any OpenAI-compatible server. Leave it empty for OpenAI itself."),
    Offer(KEY, "API key", "A local server needs none."),
    Offer(MODEL, "Model", f"As the server names it. Empty: {DEFAULT_MODEL}."),
]
TUNING_SETTINGS = [
    Offer("FOOTNOTE_FAST_MODEL", "Fast model", "For routing and proposing. Empty: the model."),
    Offer("FOOTNOTE_JUDGE_MODEL", "Judge model", "For checking claims. Empty: the model."),
    Offer(
        "FOOTNOTE_REASONING_EFFORT",
        "Reasoning effort",
        "For models that think: none, low, medium or high. Empty: the model's own default.",
    ),
    Offer("FOOTNOTE_CONTEXT_TOKENS", "Window, in tokens", "Prompts are packed to fit it."),
    Offer("FOOTNOTE_MODEL_CONCURRENCY", "Calls at once", "In each process. Others queue."),
    Offer("FOOTNOTE_MODEL_TIMEOUT", "Timeout, in seconds", "How long the model may be silent."),
    Offer(
        "FOOTNOTE_PRICES",
        "Prices",
        'US dollars a million tokens, in and out, where unknown: {"my-model": [0.5, 2]}.',
    ),
]
WEBHOOK_SETTINGS = [
    Offer(WEBHOOK, "Webhook address", "Called when a report waits or ends."),
    Offer(WEBHOOK_SECRET, "Webhook secret", "Signs each call."),
]


def plugin_settings() -> list[Offer]:
    taken = {offer.name for offer in MODEL_SETTINGS + TUNING_SETTINGS + WEBHOOK_SETTINGS}
    offers = {
        setting.name: Offer(setting.name, entry.plugin.label(), setting.help)
        for entry in sorted(installed(), key=lambda entry: not entry.key.startswith("source:"))
        if entry.plugin
        for setting in entry.plugin.settings
    }
    return [offer for name, offer in offers.items() if name not in taken]


@dataclass(frozen=True)
class Preset:
    label: str
    advice: str
    address: str = ""
    model: str = ""
    is_local: bool = False
    window: str = ""

    @property
    def values(self) -> dict[str, str]:
        """Every setting that depends on the server, so that none is left from the last one."""
        return {
            ADDRESS: self.address,
            MODEL: self.model,
            "FOOTNOTE_FAST_MODEL": "",
            "FOOTNOTE_JUDGE_MODEL": "",
            "FOOTNOTE_CONTEXT_TOKENS": self.window,
            "FOOTNOTE_MODEL_CONCURRENCY": "1" if self.is_local else "",
            "FOOTNOTE_MODEL_TIMEOUT": "600" if self.is_local else "",
        }


PRESETS = {
    "openai": Preset("OpenAI", "Paste a key from platform.openai.com.", model=DEFAULT_MODEL),
    "ollama": Preset(
        "Ollama",
        "Type the name of a model that you have pulled.",
        "http://localhost:11434/v1",
        is_local=True,
        window="4096",
    ),
    "vllm": Preset(
        "vLLM",
        "Type the model that it serves, and check the port: 8000 is Footnote's default too.",
        "http://localhost:8000/v1",
        is_local=True,
    ),
    "lm-studio": Preset(
        "LM Studio",
        "Start its local server, and type the model and the window that it has loaded.",
        "http://localhost:1234/v1",
        is_local=True,
    ),
    "openrouter": Preset(
        "OpenRouter",
        "Paste a key from openrouter.ai.",
        "https://openrouter.ai/api/v1",
        f"openai/{DEFAULT_MODEL}",
    ),
}
