from django.urls import URLPattern, URLResolver, include, path

from insight.studies.views import deleting, gates, listing, new, recovery, report, stream, tasks

study: list[URLPattern | URLResolver] = [
    path("", tasks.task_page, name="task"),
    path("progress/", stream.task_progress, name="progress"),
    path("report/", report.report, name="report"),
    path("", include(gates.urlpatterns)),
    path("files/add/", recovery.add_files, name="add-files"),
    path("files/remove/", recovery.remove_file, name="remove-file"),
    path("input/", recovery.edit_input, name="edit-input"),
    path("continue/", recovery.go_on, name="continue"),
    path("cancel/", recovery.cancel, name="cancel"),
    path("delete/", deleting.delete, name="delete"),
    path("resume/", recovery.resume, name="resume"),
    path("roll-back/", recovery.roll_back, name="roll-back"),
]

urlpatterns = [
    path("", listing.task_list, name="tasks"),
    path("studies/new/", new.new_study, name="new-study"),
    path("studies/<slug:task_id>/", include(study)),
]
