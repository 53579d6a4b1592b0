"""The database's shape, named by its migrations. A backup is read and written in the shape that it was made in."""

from django.db import connection
from django.db.migrations import Migration
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

Shape = set[tuple[str, str]]  # of apps and their migrations' names
Table = type[Model]


def applied() -> Shape:
    return set(MigrationLoader(connection).applied_migrations)


def known() -> Shape:
    return set(MigrationLoader(None).disk_migrations)


def pending() -> list[tuple[Migration, bool]]:
    executor = MigrationExecutor(connection)
    return executor.migration_plan(executor.loader.graph.leaf_nodes())


def migrate_to(shape: Shape) -> None:
    plan = [(migration, back) for migration, back in pending() if (migration.app_label, migration.name) in shape]
    MigrationExecutor(connection).migrate([], plan=plan)


def tables(shape: Shape) -> dict[str, Table]:
    loader = MigrationLoader(None)
    apps = loader.project_state(sorted(shape & set(loader.graph.nodes))).apps
    models = apps.get_models(include_auto_created=True)
    return {model._meta.db_table: model for model in models if model._meta.managed and not model._meta.proxy}
