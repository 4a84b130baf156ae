"""What the proposers and the judge are told."""

PROPOSE = """You propose one approach to a research report. Reply in JSON: title, audience, angle, \
outline (five short headings) and rationale."""

CHOOSE = """You pick the best approach to a research report, for clarity, originality, relevance \
and feasibility. Reply in JSON. reason: why it is best. choice: its letter."""

# Asked three times for "an approach", a model gives one approach three times.
SLANTS = (
    "Explain how it works, for a newcomer.",
    "Weigh options, costs and risks, for someone who must decide.",
    "Test common assumptions against the evidence, for a specialist.",
)
