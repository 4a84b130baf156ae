from django.urls import include, path

from reports.pages.views import (
    ask,
    audit,
    collections,
    comments,
    comparison,
    editions,
    library,
    manage,
    notes,
    progress,
    reading,
    review,
    trajectory,
)

of_a_report = [
    path("", reading.report, name="report"),
    path("download/", reading.download, name="download"),
    path("follow-up/", reading.follow_up, name="follow_up"),
    path("comments/", comments.discussion, name="comments"),
    path("history/", reading.history, name="history"),
    path("drafts/<int:number>/", reading.revision, {"kind": "draft"}, name="draft"),
    path("plans/<int:number>/", reading.revision, {"kind": "plan"}, name="plan"),
    path("editions/", editions.overview, name="editions"),
    path("editions/<int:number>/", editions.edition, name="edition"),
    path("correct/", editions.correct, name="correct"),
    path("refresh/", editions.refresh, name="refresh"),
    path("withdraw/", editions.withdraw, name="withdraw"),
    path("notes/", notes.notes, name="notes"),
    path("progress/", progress.progress, name="progress"),
    path("progress/<int:after>/", progress.updates, name="updates"),
    path("trajectory/", trajectory.timeline, name="trajectory"),
    path("trajectory/<int:step>/", trajectory.step, name="step"),
    path("trajectory.jsonl", trajectory.export, name="trajectory_export"),
    path("cancel/", manage.cancel, name="cancel"),
    path("retry/", manage.retry, name="retry"),
    path("rename/", manage.rename, name="rename"),
    path("share/", manage.share, name="share"),
    path("delete/", manage.delete, name="delete"),
]

of_a_collection = [
    path("", collections.collection, name="collection"),
    path("rename/", collections.rename, name="rename_collection"),
    path("files/<int:file>/", collections.open_file, name="file"),
    path("delete/", collections.delete, name="delete_collection"),
    path("files/<int:file>/delete/", collections.delete_file, name="delete_file"),
]

urlpatterns = [
    path("", ask.ask, name="ask"),
    path("audit/", audit.audit, name="audit"),
    path("reports/", library.library, name="library"),
    path("reports/<uuid:pk>/", include(of_a_report)),
    path("comparisons/<uuid:pk>/", comparison.comparison, name="comparison"),
    path("comparisons/<uuid:pk>/judge/", comparison.judge_again, name="judge_again"),
    path("inbox/", library.inbox, name="inbox"),
    path("approvals/<int:pk>/", review.review, name="approval"),
    path("collections/", collections.collections, name="collections"),
    path("collections/<uuid:pk>/", include(of_a_collection)),
]
