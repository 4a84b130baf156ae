"""A strategy's graph as SVG.

Pages inline it under a strict content security policy, so it has presentation attributes and
classes only. Each node carries the `data-team` and `data-node` of its progress events.
"""

import logging
import math
from dataclasses import dataclass, field
from html import escape
from itertools import pairwise
from typing import Any

from grandalf.graphs import Edge, Graph, Vertex
from grandalf.layouts import SugiyamaLayout

from agents.kit.contracts import Strategy
from agents.kit.graphs import team_in

logger = logging.getLogger(__name__)

START = "__start__"
FONT, LETTER, BOX_HEIGHT, PADDING, CAPTION = 12, 6.7, 28, 12, 20
ALONG_GAP, ACROSS_GAP = 32, 12
# The shape of the space that pages give it. The direction that fits it best is drawn.
ROOM_WIDTH, ROOM_HEIGHT = 400, 420

Point = tuple[float, float]


@dataclass
class NodeBox:
    """A node, or a team with its members. `centre` counts from the corner of what holds it.

    `slack` is how far the longest box of its rank reaches beyond it.
    """

    name: str
    members: list["NodeBox"] = field(default_factory=list)
    arrows: list["Arrow"] = field(default_factory=list)
    width: float = 0
    height: float = 0
    centre: Point = (0, 0)
    slack: float = 0

    @property
    def label(self) -> str:
        return self.name.replace("_", " ").strip()


@dataclass
class Arrow:
    tail: NodeBox
    head: NodeBox
    both_ways: bool
    bends: list[Point] = field(default_factory=list)


_drawn: dict[type[Strategy], str] = {}


def graph_svg(strategy: Strategy) -> str:
    """The picture, or an empty string if the plugin fails to build its graph."""
    if type(strategy) not in _drawn:
        try:
            _drawn[type(strategy)] = draw(strategy.build(), strategy.label())
        except Exception:
            logger.exception("The graph of the strategy %s could not be drawn.", strategy.name)
            return ""
    return _drawn[type(strategy)]


def draw(graph: Any, title: str) -> str:
    """Draw an uncompiled `StateGraph`."""
    layouts = [(_arranged(_read("", graph), sideways), sideways) for sideways in (False, True)]
    root, sideways = min(
        layouts, key=lambda pair: max(pair[0].width / ROOM_WIDTH, pair[0].height / ROOM_HEIGHT)
    )
    names = ", ".join(
        f"{box.label} ({', '.join(m.label for m in box.members)})" if box.members else box.label
        for box in root.members
    )
    width, height = math.ceil(root.width), math.ceil(root.height)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="graph" viewBox="0 0 {width} {height}" '
        f'width="{width}" height="{height}" font-size="{FONT}" role="img" '
        f'aria-label="{escape(f"The graph of {title}: {names}")}">{_contents(root, sideways)}</svg>'
    )


def _read(name: str, graph: Any) -> NodeBox:
    boxes = {}
    for node, spec in graph.nodes.items():
        inner = team_in(spec.runnable)
        if not node.startswith("__"):
            boxes[node] = _read(node, inner) if inner else NodeBox(node)

    links = sorted(graph.edges)
    links += [(tail, head) for tails, head in sorted(graph.waiting_edges) for tail in tails]
    links += [(tail, head) for tail, spec in graph.nodes.items() for head in spec.ends or ()]
    for tail, branches in graph.branches.items():
        links += [(tail, head) for b in branches.values() for head in (b.ends or {}).values()]

    # Arrows point away from the start, so that loops do not turn the picture upside down.
    order = [START]
    for node in order:
        order += [head for head in boxes if (node, head) in links and head not in order]
    order = [*order[1:], *(node for node in boxes if node not in order)]
    arrows = []
    for index, early in enumerate(order):
        for late in order[index + 1 :]:
            forward, back = (early, late) in links, (late, early) in links
            tail, head = (early, late) if forward else (late, early)
            if forward or back:
                arrows.append(Arrow(boxes[tail], boxes[head], forward and back))
    return NodeBox(name, [boxes[node] for node in order], arrows)


class _View:
    """What grandalf reads a vertex's size from, and writes a place or a path to."""

    def __init__(self, w: float = 0, h: float = 0) -> None:
        self.w, self.h = w, h
        self.xy: Point = (0, 0)
        self.path: list[Point] = []

    def setpath(self, path: list[Point]) -> None:
        self.path = path


def _arranged(box: NodeBox, sideways: bool) -> NodeBox:
    box.width, box.height = len(box.label) * LETTER + 2 * PADDING, BOX_HEIGHT
    if not box.members:
        return box

    def turned(point: Point) -> Point:
        return (point[1], point[0]) if sideways else point

    vertices = {id(member): Vertex(_arranged(member, sideways)) for member in box.members}
    for vertex in vertices.values():
        vertex.view = _View(*turned((vertex.data.width, vertex.data.height)))
    edges = [Edge(vertices[id(a.tail)], vertices[id(a.head)], data=a) for a in box.arrows]
    for edge in edges:
        edge.view = _View()

    margin = PADDING if box.name else 3
    left, top = turned((margin, margin + (CAPTION if box.name else 0)))
    bottom = top
    for piece in Graph(list(vertices.values()), edges).C:
        _lay_out(piece, [v for v in vertices.values() if v in piece.sV], edges)
        spots = [(v.view.xy, v.view.w / 2, v.view.h / 2) for v in piece.sV]
        spots += [(point, 4, 0) for edge in piece.sE for point in edge.view.path[1:-1]]
        dx = left - min(x - w for (x, _), w, _ in spots)
        dy = top - min(y - h for (_, y), _, h in spots)
        depth = {y: 2 * h for (_, y), _, h in sorted(spots, key=lambda spot: spot[2])}
        for vertex in piece.sV:
            x, y = vertex.view.xy
            vertex.data.slack = depth[y] - vertex.view.h
            vertex.data.centre = turned((x + dx, y + dy - vertex.data.slack / 2))
        for edge in piece.sE:
            # An arrow runs straight through each rank that it passes, and bends only between them.
            passes = [(x, y + s * depth[y] / 2) for x, y in edge.view.path[1:-1] for s in (-1, 1)]
            edge.data.bends = [turned((x + dx, y + dy)) for x, y in passes]
        left = dx + max(x + w for (x, _), w, _ in spots) + ACROSS_GAP
        bottom = max(bottom, dy + max(y + h for (_, y), _, h in spots))
    width, height = turned((left - ACROSS_GAP + margin, bottom + margin))
    box.width, box.height = max(width, box.width), height
    return box


def _lay_out(piece: Any, vertices: list[Any], edges: list[Any]) -> None:
    """`vertices` are in order from the start, and an edge against that order closes a loop."""
    own = [edge for edge in edges if edge.v[0] in vertices]
    loops = [edge for edge in own if vertices.index(edge.v[0]) > vertices.index(edge.v[1])]
    entered = [max(edge.v, key=vertices.index) for edge in own]
    layout = SugiyamaLayout(piece)
    layout.xspace, layout.yspace, layout.dw, layout.dh = ACROSS_GAP, ALONG_GAP, 8, 8
    layout.init_all(roots=[v for v in vertices if v not in entered], inverted_edges=loops)
    layout.draw()


def _contents(team: NodeBox, sideways: bool) -> str:
    arrows = "".join(_arrow(arrow, sideways) for arrow in team.arrows)
    return arrows + "".join(_box(member, team.name, sideways) for member in team.members)


def _box(box: NodeBox, team: str, sideways: bool) -> str:
    x, y = box.centre[0] - box.width / 2, box.centre[1] - box.height / 2
    if box.members:
        kind, outline = "team", 'rx="10" stroke-dasharray="3 3"'
        place = f'x="{PADDING}" y="{CAPTION}"'
    else:
        kind, outline = "node", f'rx="{BOX_HEIGHT // 2}"'
        place = f'x="{box.width / 2:.1f}" y="{BOX_HEIGHT / 2 + 4}" text-anchor="middle"'
    return (
        f'<g class="{kind}" data-team="{escape(team)}" data-node="{escape(box.name)}" '
        f'transform="translate({x:.1f} {y:.1f})"><rect width="{box.width:.1f}" '
        f'height="{box.height:.1f}" {outline} fill="none" stroke="currentColor"/>'
        f'<text {place} fill="currentColor">{escape(box.label)}</text>'
        f"{_contents(box, sideways)}</g>"
    )


def _arrow(arrow: Arrow, sideways: bool) -> str:
    axis = 0 if sideways else 1
    sign = 1 if arrow.head.centre[axis] > arrow.tail.centre[axis] else -1
    dx, dy = (sign, 0) if sideways else (0, sign)
    bends = sorted(arrow.bends, key=lambda point: sign * point[axis])
    # An arrow that leads back keeps clear of those that lead on.
    aside = 0 if sign > 0 else 9

    def port(box: NodeBox, way: int) -> Point:
        x, y = box.centre
        return (
            x + way * dx * box.width / 2 + abs(dy) * aside,
            y + way * dy * box.height / 2 + abs(dx) * aside,
        )

    def tip(point: Point, way: int) -> str:
        x, y, back_x, back_y = *point, -5 * way * dx, -5 * way * dy
        return f"M{x:.1f} {y:.1f}l{back_x + 3 * dy} {back_y + 3 * dx}l{-6 * dy} {-6 * dx}z"

    start, end = port(arrow.tail, 1), port(arrow.head, -1)
    (x, y), slack = (start, arrow.tail.slack) if sign > 0 else (end, arrow.head.slack)
    bends.insert(0 if sign > 0 else len(bends), (x + abs(dx) * slack, y + abs(dy) * slack))
    curve = f"M{start[0]:.1f} {start[1]:.1f}"
    for (x1, y1), (x2, y2) in pairwise([start, *bends, end]):
        pull = 0.8 * abs(x2 - x1 if sideways else y2 - y1)
        points = (x1 + dx * pull, y1 + dy * pull, x2 - dx * pull, y2 - dy * pull, x2, y2)
        curve += "C" + " ".join(f"{value:.1f}" for value in points)
    tips = tip(end, 1) + (tip(start, -1) if arrow.both_ways else "")
    return (
        f'<g class="arrow"><path d="{curve}" fill="none" stroke="currentColor"/>'
        f'<path d="{tips}" fill="currentColor"/></g>'
    )
