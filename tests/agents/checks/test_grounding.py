from hypothesis import given, settings
from hypothesis import strategies as st

from agents.checks.argument import Argument, lines_of
from agents.checks.findings import Finding
from agents.checks.grounding import ground
from agents.paper.draft import Paragraph, Sentence
from agents.text.labels import ENGLISH

PLACES = range(1, 7)
ARGUMENT = Argument(lines_of([Paragraph(sentences=[Sentence(text=f"{p}.") for p in PLACES])]))
places = st.sampled_from(PLACES)
finding = st.builds(
    Finding,
    verdict=st.sampled_from(["supported"] * 4 + ["partial", "unchecked"]),
    kind=st.sampled_from(["fact", "calculation", "assessment"]),
    premises=st.lists(places, max_size=2).map(tuple),
    needs=st.lists(st.frozensets(places, min_size=1, max_size=2), max_size=1).map(tuple),
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.fixed_dictionaries(dict.fromkeys(PLACES, finding)))
def test_what_passes_goes_back_to_sources_and_rests_on_nothing_doubted(findings):
    grounded = ground(findings, ARGUMENT, ENGLISH)
    passed = {place for place in PLACES if grounded[place].verdict == "supported"}

    def is_sourced(place, path=()):
        options = (need & passed - {place, *path} for need in findings[place].needs)
        return all(any(is_sourced(p, (place, *path)) for p in option) for option in options)

    for place, found in findings.items():
        if place in passed:
            assert found.verdict == "supported"
            assert is_sourced(place)
            assert passed >= set(grounded[place].premises)
        elif found.verdict == "supported":
            assert found.premises or found.needs
            assert grounded[place].reason
