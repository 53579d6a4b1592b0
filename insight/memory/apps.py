from importlib import import_module

from django.apps import AppConfig


class MemoryConfig(AppConfig):
    name = "insight.memory"

    def ready(self) -> None:
        import_module("insight.memory.rules")
