"""Bar, line and scatter charts as SVG.

Pages inline it under a strict content security policy, so it has presentation attributes
only. Text and rules take the colour of the text around them, on light and dark pages alike.
"""

import math
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from itertools import groupby

from agents.evidence.records import Chart
from agents.paper.plain import one_line, plain_value
from agents.paper.scales import Scale

WIDTH, PLOT_HEIGHT, FONT, LINE = 640, 240, 13, 20
FONTS = "Noto Sans, Segoe UI, Helvetica, Arial, Liberation Sans, DejaVu Sans, sans-serif"
# Typst cannot mix fonts within an Arabic label, so these have Latin too. It carries the last.
ARABIC_FONTS = "Segoe UI, Arial, DejaVu Sans, DejaVu Sans Mono, sans-serif"
# Each has a contrast of 3:1 or more on white and on near-black.
COLOURS = ("#3b7dd8", "#d0661a", "#2a9474", "#b05cc6", "#d1495b", "#8f8420", "#2b95b0", "#808893")
# Shapes tell series apart where colour cannot: in print, and for colour-blind readers.
SHAPES = (
    "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0z",
    "m-3.2-3.2h6.4v6.4h-6.4z",
    "m0-4.5l4.2 7.5h-8.4z",
    "m0-4.5l4.5 4.5l-4.5 4.5l-4.5-4.5z",
    "m0 4.5l4.2-7.5h-8.4z",
)
MOST_ROWS, MOST_MARKERS = 30, 40

# Texts along an axis, each with its share of the axis's length.
Labels = list[tuple[float, str]]


@dataclass(frozen=True)
class PlotArea:
    """The plot's rectangle. When `sideways`, values run to the right and x runs downwards."""

    left: float
    top: float
    width: float
    height: float
    sideways: bool

    def point(self, along: float, value: float) -> tuple[float, float]:
        across, down = (value, along) if self.sideways else (along, 1 - value)
        return self.left + across * self.width, self.top + down * self.height

    def path(self, *points: tuple[float, float]) -> str:
        return "M" + "L".join("{:.2f} {:.2f}".format(*self.point(*point)) for point in points)


def chart_svg(chart: Chart) -> str:
    """Draw a chart. Its title is the picture's accessible name: show it as a caption too.

    A value that is missing or not finite leaves a gap.
    """
    places, x_labels = _places(chart)
    series = [list(zip(places, values, strict=False)) for values in chart.series.values()]
    values = [value for points in series for _, value in filter(_is_known, points)]
    scale = Scale.around([*values, 0] if chart.type == "bar" else values)
    crowded = any(_width(text) + 8 > (WIDTH - 80) / len(x_labels) for _, text in x_labels)
    sideways = chart.type == "bar" and crowded and len(x_labels) <= MOST_ROWS

    parts, top = _legend(chart)
    side_name, foot_name = chart.y_label, chart.x_label
    side, foot = [(1 - share, text) for share, text in scale.labels], x_labels
    if not side_name and len(series) == 1:
        side_name = next(iter(chart.series))
    if sideways:
        side_name, foot_name, side, foot = foot_name, side_name, x_labels, scale.labels
    if side_name:
        parts.append(_text(0, top + FONT, side_name, "start", WIDTH))
        top += LINE
    left = min(WIDTH * 0.36, max(_width(text) for _, text in side)) + 12
    if foot and foot[0][0] == 0:
        left = max(left, min(60, _width(foot[0][1]) / 2))
    right = max(12, min(60, _width(foot[-1][1]) / 2)) if foot and foot[-1][0] == 1 else 12
    row = min(80, max(LINE + 6, 12 * len(series) + 10))
    height = row * len(side) if sideways else PLOT_HEIGHT
    frame = PlotArea(left, top + 12, WIDTH - left - right, height, sideways)

    for tick in scale.ticks:
        line = frame.path((0, scale.share(tick)), (1, scale.share(tick)))
        parts.append(f'<path d="{line}" stroke="currentColor" opacity="{0.18 if tick else 0.7}"/>')
    for share, text in side:
        parts.append(_text(left - 8, frame.top + share * height + 4, text, "end", left - 11))
    bottom = frame.top + height + LINE
    parts += _foot_labels(frame, foot, bottom)
    if foot_name:
        bottom += LINE + 2
        parts.append(_text(left + frame.width / 2, bottom, foot_name, "middle", frame.width))
    for index, points in enumerate(series):
        if chart.type == "bar":
            slot = 0.72 / max(len(places), 3) / len(series)
            shapes = _bars(frame, scale, points, slot * (index - len(series) / 2), slot)
        else:
            shapes = _trace(frame, scale, points, index, joined=chart.type == "line")
        parts.append(f"<g {_paint(index)}>{''.join(shapes)}</g>")

    title = escape(one_line(chart.title))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="{title}" '
        f'viewBox="0 0 {WIDTH} {bottom + 8:.0f}" width="{WIDTH}" height="{bottom + 8:.0f}" '
        f'font-family="{FONTS}" font-size="{FONT}" fill="currentColor" direction="ltr">'
        f"<title>{title}</title>{''.join(parts)}</svg>"
    )


def _places(chart: Chart) -> tuple[list[float], Labels]:
    """Where each x lies along its axis, and that axis's labels."""
    numbers = _numbers(chart)
    if numbers is not None:
        scale = Scale.around([number for number in numbers if math.isfinite(number)])
        return [scale.share(n) if math.isfinite(n) else math.nan for n in numbers], scale.labels
    count = max(map(len, [chart.x, *chart.series.values()]))
    names = [*map(plain_value, chart.x), *["–"] * (count - len(chart.x))]
    places = [(place + 0.5) / count for place in range(count)]
    return places, list(zip(places, names, strict=True))


def _numbers(chart: Chart) -> list[float] | None:
    """The x values if they are to be set to scale, or None if they are labels."""
    labelled = chart.type == "line" and any(isinstance(x, str) for x in chart.x)
    if chart.type == "bar" or labelled or len(set(chart.x)) < 2:
        return None
    try:
        return [float(x) for x in chart.x]
    except ValueError:
        return None


def _is_known(point: tuple[float, float]) -> bool:
    return all(map(math.isfinite, point))


def _paint(index: int) -> str:
    colour = COLOURS[index % len(COLOURS)]
    # Once the colours have run out, a second round is drawn in outline.
    hollow = index // len(COLOURS) % 2
    return f'fill="{colour}" stroke="{colour}" ' + (
        'fill-opacity="0.2"' if hollow else 'stroke-width="0"'
    )


def _legend(chart: Chart) -> tuple[list[str], float]:
    """The legend's parts and its height."""
    if len(chart.series) < 2:
        return [], 0
    parts, x, y = [], 0.0, 10.0
    for index, name in enumerate(chart.series):
        room = min(_width(one_line(name)), WIDTH - 20)
        if x and x + room + 18 > WIDTH:
            x, y = 0, y + LINE
        shape = "m-5-5h10v10h-10z" if chart.type == "bar" else SHAPES[index % len(SHAPES)]
        parts.append(f'<path d="M{x + 6:.1f} {y}{shape}" {_paint(index)}/>')
        parts.append(_text(x + 16, y + 4.5, name, "start", room))
        x += room + 34
    return parts, y + 16


def _foot_labels(frame: PlotArea, labels: Labels, y: float) -> Iterator[str]:
    """Every label if there is room, else every second, every third and so on."""
    if not labels:
        return
    spacing = frame.width * (labels[1][0] - labels[0][0] if len(labels) > 1 else 1)
    widest = max(_width(text) for _, text in labels)
    stride = math.ceil((min(150, widest) + 8) / spacing)
    room = min(widest, spacing * stride - 6)
    placed = [(frame.left + share * frame.width, text) for share, text in labels]
    if stride > 1:
        placed = [(x, text) for x, text in placed if room / 2 <= x <= WIDTH - room / 2 + 1]
    for x, text in placed[::stride]:
        yield _text(x, y, text, "middle", min(room, 2 * x, 2 * (WIDTH - x) + 2))
        tick = f"M{x:.1f} {frame.top + frame.height:.1f}v4"
        yield f'<path d="{tick}" stroke="currentColor" opacity="0.5"/>'


def _bars(
    frame: PlotArea, scale: Scale, points: list[tuple[float, float]], offset: float, slot: float
) -> Iterator[str]:
    zero = scale.share(0)
    for place, value in filter(_is_known, points):
        start, end = place + offset + slot * 0.04, place + offset + slot * 0.96
        tip = scale.share(value)
        outline = frame.path((start, zero), (start, tip), (end, tip), (end, zero))
        yield f'<path d="{outline}z"><title>{plain_value(value)}</title></path>'


def _trace(
    frame: PlotArea, scale: Scale, points: list[tuple[float, float]], index: int, joined: bool
) -> Iterator[str]:
    ordered = sorted((point for point in points if math.isfinite(point[0])), key=lambda p: p[0])
    for known, stretch in groupby(ordered, _is_known):
        if not known:
            continue
        run = [(place, scale.share(value)) for place, value in stretch]
        if joined and len(run) > 1:
            line = 'fill="none" stroke-width="2" stroke-linejoin="round"'
            yield f'<path d="{frame.path(*run)}" {line}/>'
        if not joined or len(run) == 1 or len(points) <= MOST_MARKERS:
            shape = SHAPES[index % len(SHAPES)]
            yield f'<path d="{"".join(frame.path(point) + shape for point in run)}"/>'


def _width(text: str) -> float:
    """An estimate on the generous side: the reader's font is not known."""
    return FONT * sum(map(_advance, text))


def _advance(character: str) -> float:
    if unicodedata.east_asian_width(character) in "WF" or character in "MWmw@%ЖШЩЮМжшщюм":
        return 1
    if character in " \xa0.,:;'iljtfrI()-":
        return 0.36
    return 0 if unicodedata.combining(character) else 0.72 if character.isupper() else 0.61


def _shortened(text: str, room: float) -> str:
    if _width(text) <= room + 0.01:
        return text
    room -= FONT
    for end, character in enumerate(text):
        room -= _width(character)
        if room < 0:
            return text[:end].rstrip() + "…"
    return text


def _text(x: float, y: float, text: str, anchor: str, room: float) -> str:
    text = one_line(text)
    shown = _shortened(text, room)
    whole = f"<title>{escape(text)}</title>" if shown != text else ""
    attributes = f'x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"'
    kinds = (unicodedata.bidirectional(character) for character in shown)
    if any(kind in ("R", "AL") for kind in kinds):
        # An embedding orders the words of an Arabic label without moving its anchor.
        shown = f"\u202b{shown}\u202c"
        attributes += f' font-family="{ARABIC_FONTS}"'
    return f"<text {attributes}>{whole}{escape(shown)}</text>"
