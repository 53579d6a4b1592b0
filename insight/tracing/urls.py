from django.urls import path

from insight.tracing import views

app_name = "tracing"
urlpatterns = [path("<str:task_id>/", views.trace, name="trace")]
