"""What a translator of queries is told, and an agent whose call cannot be answered."""

TRANSLATE = "Translate search queries. Reply in JSON: queries, in the order given."

OVER_BUDGET = "The budget allows no more research. Write from what you have."

RESULT_LOST = "The call to {} may have taken effect, but its result is lost. It is not repeated."
