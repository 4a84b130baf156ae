import inspect
import re
from pathlib import Path
from typing import get_args, get_origin, get_type_hints

from langgraph.graph import StateGraph

from agents import api
from agents.journal.gates import Gates

# The manual lists these as the runner's own.
NOT_FOR_PLUGINS = {"Run.material", "Run.verifier", "Run.verifier_of"}


def functions():
    """The API's functions, the public methods of its classes, and the gates that a run offers."""
    yield "Gates.permit", Gates.permit
    for name in api.__all__:
        exported = getattr(api, name)
        yield name, exported
        for attribute, member in vars(exported).items() if inspect.isclass(exported) else ():
            if not attribute.startswith("_"):
                wrapped = (getattr(member, key, None) for key in ("fget", "func", "__func__"))
                yield f"{name}.{attribute}", next(filter(None, wrapped), member)


def engine_types(hint):
    if isinstance(hint, list) or get_origin(hint):
        for inner in hint if isinstance(hint, list) else get_args(hint):
            yield from engine_types(inner)
    elif inspect.isclass(hint) and hint.__module__.startswith("agents."):
        yield hint


def test_every_type_that_a_function_takes_or_returns_is_exported():
    late = {"StateGraph": StateGraph, "Plan": api.Plan}
    used = {
        kind: name
        for name, function in functions()
        if inspect.isfunction(function) and name not in NOT_FOR_PLUGINS
        for kind in engine_types([*get_type_hints(function, localns=late).values()])
    }
    assert {api.Reply, api.Decision, api.Findings, api.Model, api.Route} <= used.keys()
    exported = [getattr(api, name) for name in api.__all__]
    assert {kind: name for kind, name in used.items() if kind not in exported} == {}


def test_the_manual_and_the_module_begin_with_the_same_core():
    manual = (Path(__file__).parents[2] / "docs/plugin-reference.md").read_text(encoding="utf-8")
    table = manual.split("### The core")[1].split("###")[0]
    core = re.findall(r"`(\w+)", " ".join(re.findall(r"^\| (.*?) \|", table, re.M)))
    assert core == api.__all__[: api.__all__.index("API_VERSION")]
