from django.urls import path

from insight.tracing import views

app_name = "tracing"
urlpatterns = [
    path("", views.totals_page, name="totals"),
    path("<str:task_id>/", views.trace, name="trace"),
    path("<str:task_id>/<int:span_id>/", views.span_page, name="span"),
    path("<str:task_id>/<int:span_id>/calls/", views.calls, name="calls"),
]
