"""How lower layers tell the runner, the sockets and the notifications what has happened."""

import threading

from django.dispatch import Signal

# Only a shortcut: the dispatcher also looks for queued reports by itself, in any process.
work_arrived = threading.Event()

# After the commit, from any thread. Arguments: report_id.
progressed = Signal()
# From a run's event loop, many times a second, and never stored: report_id, part, heading, text.
drafting = Signal()
# After the commit: somebody's inbox may have changed. No arguments.
inbox_changed = Signal()
# After the commit: these users' accounts, tokens, sessions or groups changed. Arguments: user_ids.
access_changed = Signal()

# These two are sent inside the transaction, so that a notification is stored exactly once.
# An approval waits for its assignees, newly or after being reassigned. Arguments: approval.
approval_opened = Signal()
# The report is done, rejected, failed or cancelled. Arguments: report.
report_ended = Signal()
# Likewise. A correction or a refresh has ended with no new edition. Arguments: report, reissue.
reissue_ended = Signal()
# Likewise. Arguments: report, withdrawal.
report_withdrawn = Signal()
