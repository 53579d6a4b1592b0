from django.urls import path

from insight.labels.views import checking, corrections, mentions

app_name = "labels"
urlpatterns = [
    path("corrections/", corrections.corrections, name="corrections"),
    path("studies/<slug:task_id>/evidence/<slug:record_id>/opinions/", mentions.opinions, name="opinions"),
    path("studies/<slug:task_id>/spot-check/", checking.spot_check, name="spot-check"),
]
