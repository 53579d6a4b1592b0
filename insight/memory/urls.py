from django.urls import path

from insight.memory import views

app_name = "memory"
urlpatterns = [
    path("", views.search, name="search"),
    path("lessons/", views.lessons, name="lessons"),
    path("lessons/<int:lesson_id>/", views.lesson_change, name="lesson"),
    path("withdraw/<str:task_id>/", views.withdraw, name="withdraw"),
]
