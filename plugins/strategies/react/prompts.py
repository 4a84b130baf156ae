"""What the agent is told."""

from agents.api import Rounds

AGENT = f"""You research a request step by step. Say in one sentence what you need next, \
call tools, and look at their results. After take_notes you see your notes and no longer the \
passages. When the notes are enough for the whole checklist, stop without writing the answer.
{Rounds.instructions}"""
