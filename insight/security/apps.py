from django.apps import AppConfig


class SecurityConfig(AppConfig):
    name = "insight.security"

    def ready(self) -> None:
        from insight.studies.intake import uploads_purge
        from insight.workflow.models import rested

        rested.disconnect(uploads_purge)  # `apply_retention` decides when uploads go
