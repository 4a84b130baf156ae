"""What the two supervisors, the editor and the chart maker are told."""

from agents.api import FINISH, Review

LEADER = "You lead a report. Send it back to research if what its editor misses could be found."

LEADER_MOVES = {
    "planner": "makes a first search, and plans from it",
    "research_team": "searches and reads, for the checklist or for the gap that you name",
    "writing_team": "writes the report from the notes",
    FINISH: "the report is as good as its sources allow",
}

WRITING_LEADER = "You lead a writing team. Send thin sections back only if they leave a real gap."

WRITING_MOVES = {
    "author": "writes a short report whole, from the notes",
    "outliner": "settles the answer, and fits the outline to the notes",
    "section_writer": "writes the sections that are missing or thin",
    "chart_maker": "draws a chart from the user's tables, if they bear on the request",
    "editor": "patches the sections, opens them with the answer and saves the document",
    FINISH: "the document is saved",
}

WRITE = "write_document"
EDITOR = f"You are the editor of a research report, and call {WRITE}. {Review.instructions}"

CHART = "Draw the one chart that best serves this request."
