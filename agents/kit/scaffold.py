"""Writing a working strategy package for its author to start from."""

import re
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from string import Template

from agents.errors import FootnoteError
from agents.kit.contracts import API_VERSION
from agents.kit.registry import DISTRIBUTION, installed
from agents.kit.vetting import NAME

FILES = {
    "pyproject.toml": "pyproject.toml",
    "README.md": "README.md",
    "strategy.py": "$module/__init__.py",
    "test.py": "tests/test_$module.py",
}


def scaffold(name: str, parent: Path) -> Path:
    """Write the package into a new folder `name` in `parent`, and return that folder."""
    words = re.findall(r"[a-z0-9]+", name.lower())
    if not NAME.fullmatch(name) or not name[-1].isalnum():
        hint = "_".join(words) if NAME.fullmatch("_".join(words)) else "my_strategy"
        raise FootnoteError(
            f"{name!r} cannot name a plugin. Use up to 50 lower-case letters, digits, hyphens "
            f"and underscores, from a letter to a letter or digit, such as {hint}."
        )
    # The prefix keeps the module clear of keywords and of modules such as json or agents.
    values = {
        "name": name,
        "module": "_".join(["footnote", *words]),
        "package": "-".join(["footnote", *words]),
        "Class": "".join(word.capitalize() for word in words),
        "api_version": API_VERSION,
    }
    folder = parent / name
    try:
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise FootnoteError(f"{folder} exists already. Choose another name, or move it away.")
        _refuse_if_used(name, str(values["module"]), str(values["package"]))
        for template, place in FILES.items():
            text = (files("agents.kit") / "starter" / f"{template}.tmpl").read_text("utf-8")
            path = folder / Template(place).substitute(values)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(Template(text).substitute(values), encoding="utf-8")
    except OSError as error:
        raise FootnoteError(f"{folder} could not be written: {error.strerror}.") from None
    return folder


def _refuse_if_used(name: str, module: str, package: str) -> None:
    for entry in installed():
        if entry.key == f"strategy:{name}":
            raise FootnoteError(
                f"{entry.package} has a strategy called {name}. Choose another name."
            )
    if package == DISTRIBUTION or find_spec(module):
        raise FootnoteError(f"A package called {package} is installed. Choose another name.")
