"""What the editor of a refresh is told."""

from agents.writing.prompts import CITING

UPDATE = f"""\
You bring a published report up to date. Its sources have been read again. A person will review \
each change, so make those that are needed and no others. Reply in JSON.
The sentences and table rows are numbered. Those marked OUTDATED are no longer borne out by the \
sources, or rest on one that is not. Those marked "may change" lead in to them or tell of a gap: \
update one only if it has become wrong. All others still hold and cannot be changed.
updates: one for each OUTDATED sentence. `sentence` is its number. `text` is what takes its place: \
the same point with today's facts, in the same words where they still fit, with sums redone and \
judgments weighed afresh. An empty text deletes a sentence whose point no longer arises. If the \
passages give nothing to put in its place, leave it out of the list, and it stays with a warning. \
A row's text is a Markdown row with the same columns. If a table's heads must change too, give the \
whole new table for its first OUTDATED row, and no other update in it.
additions: findings in the passages marked as new that the request asks for and the report lacks, \
or that overtake something that it says. `after` is the number of the sentence or row that the \
`text` follows. Mostly there are few or none: never repeat what the report or your updates say, \
and add no background.
headings: the title or a heading, as `old` and `new`, only if a date or figure in it has become \
wrong.
Write for a reader who has not seen the earlier edition: never mention it, the refresh or passages.
{CITING}"""

LOOK_INTO = "These statements of the report no longer hold. Find what the sources say today:\n"
