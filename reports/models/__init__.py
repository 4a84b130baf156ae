from reports.models.accounts import Invitation, Token, User
from reports.models.approvals import Approval, HistoryEntry, Role, Sighting
from reports.models.audits import Audit
from reports.models.collections import Chunk, Collection, File, VectorBlock
from reports.models.comments import Comment
from reports.models.editions import Document, Reissue, Schedule, Withdrawal
from reports.models.evidence import Note, Origin, Passage
from reports.models.grants import Grant, GrantChange
from reports.models.mcp import McpTool
from reports.models.notifications import Notification
from reports.models.reports import ACTIVE, UNFINISHED, Comparison, Event, Report, Status
from reports.models.revisions import Claim, Revision
from reports.models.runs import Checkpoint, Pace, Spending, Step, Worker
from reports.models.site import Letterhead, Policy, RequiredRole, StoredSetting
from reports.models.templates import Template

__all__ = [
    "ACTIVE",
    "UNFINISHED",
    "Approval",
    "Audit",
    "Checkpoint",
    "Chunk",
    "Claim",
    "Collection",
    "Comment",
    "Comparison",
    "Document",
    "Event",
    "File",
    "Grant",
    "GrantChange",
    "HistoryEntry",
    "Invitation",
    "Letterhead",
    "McpTool",
    "Note",
    "Notification",
    "Origin",
    "Pace",
    "Passage",
    "Policy",
    "Reissue",
    "Report",
    "RequiredRole",
    "Revision",
    "Role",
    "Schedule",
    "Sighting",
    "Spending",
    "Status",
    "Step",
    "StoredSetting",
    "Template",
    "Token",
    "User",
    "VectorBlock",
    "Withdrawal",
    "Worker",
]
