from importlib import import_module

from django.apps import AppConfig


class LabelsConfig(AppConfig):
    name = "insight.labels"

    def ready(self) -> None:
        import_module("insight.labels.renames")
