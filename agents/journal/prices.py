"""Prices and context windows, from the genai-prices tables that ship with that package."""

from functools import lru_cache
from urllib.parse import urlsplit

from genai_prices import Usage, calc_price
from genai_prices.types import PriceCalculation

from agents.config import Config

OLLAMA_WINDOW, UNKNOWN_WINDOW = 4096, 32_000
# Few enough tokens to stay in a model's lowest price tier.
SAMPLE = 10_000


@lru_cache(maxsize=256)
def _listed(model: str, base_url: str, read: int, written: int) -> PriceCalculation | None:
    # Going by the address keeps a hosted model's price off a local model of the same name.
    url = base_url if urlsplit(base_url).hostname else "https://api.openai.com/v1"
    try:
        usage = Usage(input_tokens=read, output_tokens=written)
        return calc_price(usage, model, provider_api_url=url)
    except LookupError:
        return None


def cost_of(config: Config, model: str, read: int, written: int) -> float | None:
    """US dollars, or None if the price is unknown."""
    if model in config.prices:
        per_read, per_written = config.prices[model]
        return (read * per_read + written * per_written) / 1_000_000
    listed = _listed(model, config.base_url, SAMPLE, SAMPLE)
    if listed is None:
        return None
    return float(listed.input_price * read + listed.output_price * written) / SAMPLE


def window_of(config: Config, model: str) -> int:
    if config.context_tokens:
        return config.context_tokens
    if config.is_ollama:
        return OLLAMA_WINDOW
    listed = _listed(model, config.base_url, SAMPLE, SAMPLE)
    return (listed and listed.model.context_window) or UNKNOWN_WINDOW
