from django.contrib import admin
from django.contrib.auth.decorators import login_not_required
from django.urls import include, path
from django.views.i18n import set_language

urlpatterns = [
    path("", include("insight.studies.urls")),
    path("", include("insight.reports.urls")),
    path("", include("insight.accounts.urls")),
    path("", include("insight.desk.urls")),
    path("", include("insight.labels.urls")),
    path("quality/", include("insight.quality.urls")),
    path("levers/", include("insight.levers.urls")),
    path("memory/", include("insight.memory.urls")),
    path("traces/", include("insight.tracing.urls")),
    path("api/", include("insight.api.urls")),
    path("language/", login_not_required(set_language), name="set_language"),
    path("admin/", admin.site.urls),
]
