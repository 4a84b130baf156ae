import pytest

from agents.api import Config, FootnoteError, Strategy
from agents.kit.registry import Registry

PLUGIN = """
from agents.api import Strategy
class Own(Strategy):
    name, api_version, needs_model = {name!r}, {version}, False
    def build(self): ...
"""
FAULTY = PLUGIN.format(name="faulty", version=1)


@pytest.mark.parametrize(
    ("code", "problem"),
    [
        ("import no_such_module", "failed to import: ModuleNotFoundError"),
        ("raise SystemExit(1)", "failed to import: SystemExit"),
        ("Own = 3", "must name a Strategy"),
        (PLUGIN.format(name="digest", version=1), "already used by footnote-research"),
        (PLUGIN.format(name="faulty", version=2), "wants plugin API version 2"),
        (FAULTY + "    settings = ['KEY']", "`settings` must be a list"),
        (FAULTY + "    settings = None", "`settings` must be a list"),
        (FAULTY + "    options = {'depth': 3}", "`options` must be a class"),
        (PLUGIN.format(name="No good", version=1), "lower-case"),
        (PLUGIN.format(name="faulty", version=1).replace("build", "other"), "must define build"),
    ],
)
def test_a_broken_plugin_is_named_and_the_rest_load(site, code, problem):
    site.add("faulty_package", code, faulty="Own")
    site.add("sound_package", PLUGIN.format(name="sound", version=1), sound="Own")
    registry = Registry(Config.load({}))

    [entry] = [entry for entry in registry.entries if entry.problem]
    assert (entry.name, entry.package) == ("faulty", "faulty_package")
    assert problem in entry.problem
    assert registry.get(Strategy, "sound").name == "sound"
    assert type(registry.get(Strategy, "digest")).__name__ == "Digest"
    with pytest.raises(FootnoteError, match="The plugin faulty did not load"):
        registry.get(Strategy, "faulty")


@pytest.mark.parametrize(
    ("version", "loads"), [(1, False), (2, True), (3, True), ((1, 2), True), (4, False)]
)
def test_a_range_of_api_versions_is_accepted(site, monkeypatch, version, loads):
    monkeypatch.setattr("agents.kit.contracts.OLDEST_API_VERSION", 2)
    monkeypatch.setattr("agents.kit.contracts.API_VERSION", 3)
    site.add("own_package", PLUGIN.format(name="own", version=version), own="Own")
    [entry] = [entry for entry in Registry(Config.load({})).entries if entry.name == "own"]
    assert ("this Footnote has 2 to 3" not in entry.problem) == loads
