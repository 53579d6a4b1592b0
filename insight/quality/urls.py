from django.urls import path

from insight.quality import views

app_name = "quality"
urlpatterns = [path("", views.summary, name="summary"), path("sort/", views.sort, name="sort")]
