from django.urls import path

from insight.levers import views

app_name = "levers"
urlpatterns = [
    path("", views.levers, name="levers"),
    path("<int:change_id>/undo/", views.undo, name="undo"),
    path("runs/", views.runs, name="runs"),
    path("runs/<int:run_id>/", views.run, name="run"),
    path("replay/<int:case_id>/", views.replay, name="replay"),
]
