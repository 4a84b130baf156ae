"""What the judge is told under a claim that cites something."""

CITES = "Its author cites the source of {passages} for it. No other source can support it."
CITES_IN_PART = "Its author cites the source of {passages} for some of it. Point there if you can."
