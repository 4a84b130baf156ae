import pytest
from django.urls import reverse
from langgraph.graph import START, StateGraph

from agents.api import State
from agents.kit import registry
from agents.kit.contracts import Exporter, Strategy
from agents.kit.registry import Entry
from reports.configuration.current import current_registry
from tests.reports.staging import Api

pytestmark = pytest.mark.django_db


class Unbuildable(Strategy):
    """Its description has <markup>."""

    name, api_version, needs_model = "unbuildable", 1, False

    def build(self):
        raise RuntimeError("no <graph> today")


class Unsure(Unbuildable):
    name = "unsure"

    def needs(self):
        raise KeyError("licence")


class Dangling(Unbuildable):
    name = "dangling"

    def build(self):
        return StateGraph(State).add_node("write", lambda state: {}).add_edge(START, "nowhere")


def switch(client, key, state):
    return client.post(reverse("switch_plugin"), {"plugin": key, "state": state})


def test_every_user_sees_plugins_with_needs_and_graphs_but_no_switch(client, owner):
    assert client.get(reverse("plugins")).url.startswith(reverse("login"))
    client.force_login(owner)
    response = client.get(reverse("plugins"))
    strategies = dict(response.context["groups"])["Strategies"]
    assert strategies
    assert all("<svg" in s.picture and s.picture in response.text for s in strategies)
    for words in ("footnote-research", "Set EXA_API_KEY.", "Not in FOOTNOTE_SOURCES"):
        assert words in response.text
    assert reverse("switch_plugin") not in response.text


def test_broken_plugins_are_named_and_the_page_opens(client, owner, monkeypatch):
    entries = [Entry(p.name, "stranger", "2.0", p) for p in (Unbuildable, Unsure, Dangling)]
    entries.append(Entry("absent", "stranger", "2.0", problem="It failed to import: no module"))
    monkeypatch.setattr(registry, "installed", lambda: entries)
    client.force_login(owner)
    page = client.get(reverse("plugins")).text
    assert "could not be built: RuntimeError: no &lt;graph&gt; today" in page
    assert "failed to say what it needs: KeyError" in page
    assert "It failed to import: no module" in page
    assert "<markup>" not in page
    assert "unknown node `nowhere`" in page
    assert "Ready" not in page
    assert client.get(reverse("ask")).status_code == 200
    refused = Api(owner).post("/reports", question="Tides?", strategy="dangling")
    assert "The strategy dangling is broken" in refused.json()["detail"]


def test_administrator_switches_a_plugin_off_and_on(client, administrator):
    client.force_login(administrator)
    switch(client, "exporter:pdf", "off")
    assert "pdf" not in current_registry().all(Exporter)
    page = client.get(reverse("plugins")).text
    assert "Switch on" in page
    assert "is switched off" in page
    switch(client, "exporter:pdf", "on")
    assert "pdf" in current_registry().all(Exporter)


@pytest.mark.parametrize("key", ["exporter:txt", "exporter:unheard_of"])
def test_text_export_and_unknown_plugins_cannot_be_switched_off(client, administrator, key):
    client.force_login(administrator)
    switch(client, key, "off")
    assert not current_registry().disabled
