from django.urls import path

from insight.desk.views import asking, checking, handovers, memory

app_name = "desk"
urlpatterns = [
    path("ask/", asking.desk, name="desk"),
    path("studies/<slug:task_id>/ask/", asking.desk, name="beside"),
    path("studies/<slug:task_id>/ask/raised/", asking.raised, name="raised"),
    path("ask/<int:turn_id>/", asking.turn_page, name="turn"),
    path("ask/<int:turn_id>/progress/", asking.turn_progress, name="progress"),
    path("ask/<int:turn_id>/facts/<slug:fact_id>/", checking.fact_page, name="fact"),
    path("ask/memory/", memory.memory_page, name="memory"),
    path("ask/handovers/", handovers.listing, name="handovers"),
    path("ask/handovers/<int:handover_id>/", handovers.handover_page, name="handover"),
]
