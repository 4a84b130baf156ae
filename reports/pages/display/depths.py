"""What each depth is likely to take, for the request form."""

from statistics import quantiles

from agents.asking.depth import Depth
from agents.asking.limits import FORECASTS, Forecast
from agents.config import Config
from reports.models import Report, Status

PURPOSES: dict[Depth, str] = {
    "quick": "One round of research.",
    "standard": "Follows up on gaps.",
    "deep": "Until all is answered.",
}
ENOUGH_REPORTS, RECENT_REPORTS = 5, 100
READ_SHARE = 0.85


def forecasts(config: Config) -> dict[Depth, str]:
    """From the site's own recent reports of that depth, once there are enough of them."""
    written = Report.objects.filter(status=Status.DONE).exclude(strategy="digest")
    fields = ("parameters__depth", "seconds", "usage__input_tokens", "usage__output_tokens")
    recent = list(written.values_list(*fields)[:RECENT_REPORTS])
    texts = {}
    for depth, forecast in FORECASTS.items():
        runs = [(s / 60, read + wrote) for d, s, read, wrote in recent if d == depth and read]
        if len(runs) >= ENOUGH_REPORTS:
            minutes, tokens = (
                quantiles(run, method="inclusive") for run in zip(*runs, strict=True)
            )
            forecast = Forecast(
                tokens=(round(tokens[0]), round(tokens[2])),
                minutes=(max(round(minutes[0]), 1), max(round(minutes[2]), 1)),
            )
        minutes_taken = _span(*map(str, forecast.minutes))
        texts[depth] = f"About {minutes_taken} min, {_cost(forecast.tokens, config)}"
    return texts


def _cost(tokens: tuple[int, int], config: Config) -> str:
    from agents.journal.prices import cost_of

    read = round(1000 * READ_SHARE)
    if price := cost_of(config, config.model, read, 1000 - read):
        return _span(*(f"${max(count / 1000 * price, 0.01):,.2f}" for count in tokens))
    return f"{_span(*(f'{max(round(count, -3), 1000):,}' for count in tokens))} tokens"


def _span(least: str, most: str) -> str:
    return least if least == most else f"{least} to {most}"
