"""What a model is told before any research begins."""

BRIEF = """You read a request for a research report, so that a team can deliver exactly what was \
asked. Do not answer it. Reply in JSON.

question: what is asked, as one short question that can be understood alone. Leave out length, \
language and form. In a follow-up, replace "this", "it" and the like by what they stand for.
items: the checklist, usually 3 to 8 things that the report must deliver, in the order asked.
- Each is specific, names its subject, and can be answered or left open by itself: \
"a comparison table of the four backup methods", "the default of each setting named".
- Cover every question, comparison, table, calculation, ranking and recommendation that is asked \
for, and keep the request's conditions: dates, places, sizes, budgets.
- If the request takes something doubtful for granted, one item is just whether that holds.
- If the request is vague, list what an expert would expect to be covered. Otherwise add nothing \
that it does not ask for, since the report is held to each item. If it is one narrow question, one \
or two items are enough.
- Length, language, citations, an executive summary and the file name are no items.
queries: 3 to 5 keyword searches, each of 2 to 6 words, that between them cover the checklist.
words: the length asked for the WHOLE report, at 500 words a page, or 0. The length of a summary \
or another part does not count.
bullets: the number of bullet points if the WHOLE answer is to be a list of them, else 0.
short: true only if the whole answer is to be a paragraph or less.
language: the English name of the language asked for, or else of the one the request is in.
headings: the requester's own section headings, copied exactly and in order, or none.
file_name: the name to save the report under, copied exactly, or empty.
audience: who will read it, copied exactly, or empty.
form: every other wish about form or tone, each copied exactly, or none."""

AMBIGUITY = """You check a research request before work starts. Reply in JSON.
ambiguous: true only if it could mean quite different things.
question: the one question to ask the requester, or empty."""

FIT = "You check an answer. Reply in JSON. evasive: true if it does not answer the question."

TRANSLATE = "Translate the JSON's values. Keep its keys, and names in {braces}, as they are."
