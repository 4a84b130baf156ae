"""What the live pages and the notifications listen to."""

from django.dispatch import Signal

# After the commit, from any thread. Arguments: report_id.
progressed = Signal()
# From a run's event loop, many times a second, and never stored: report_id, part, heading, text.
drafting = Signal()
# After the commit: somebody's inbox may have changed. No arguments.
inbox_changed = Signal()

# These two are sent inside the transaction, so that a notification is stored exactly once.
# An approval waits for its assignees, newly or after being reassigned. Arguments: approval.
approval_opened = Signal()
# The report is done, rejected, failed or cancelled. Arguments: report.
report_ended = Signal()
# Likewise. A correction or a refresh has ended with no new edition. Arguments: report, reissue.
reissue_ended = Signal()
# Likewise. Arguments: report, withdrawal.
report_withdrawn = Signal()
