"""A table as lines of JSON that either database can take. Django's fixtures would round times and reset some."""

import json
from base64 import b64encode
from typing import IO, Any

import numpy as np
from django.db import connections
from django.db.models import F, Field, JSONField, TextField
from django.db.models.functions import Cast

from insight.operations.schema import Table

ROWS_READ = 50  # a checkpoint's row can hold megabytes
BYTES_WRITTEN = 2_000_000


def rows_dump(table: Table, file: IO[bytes]) -> int:
    """The first line names the columns."""
    fields, count = table._meta.local_concrete_fields, 0
    # As text, JSON's null differs from SQL's.
    columns = [Cast(each.attname, TextField()) if isinstance(each, JSONField) else F(each.attname) for each in fields]
    file.write(_line([field.attname for field in fields]))
    for row in table._base_manager.order_by("pk").values_list(*columns).iterator(ROWS_READ):
        file.write(_line(row))
        count += 1
    return count


def rows_load(table: Table, file: IO[bytes]) -> None:
    database = connections["default"]
    by_name = {field.attname: field for field in table._meta.local_concrete_fields}
    fields, quoted = [by_name[name] for name in json.loads(file.readline())], database.ops.quote_name
    columns, slots = ", ".join(quoted(str(field.column)) for field in fields), ", ".join(["%s"] * len(fields))
    with database.cursor() as cursor:
        while lines := file.readlines(BYTES_WRITTEN):
            rows = [[_stored(*cell, database) for cell in zip(fields, json.loads(line), strict=True)] for line in lines]
            cursor.executemany(f"INSERT INTO {quoted(table._meta.db_table)} ({columns}) VALUES ({slots})", rows)


def _line(row: Any) -> bytes:
    return f"{json.dumps(row, default=_plain)}\n".encode()


def _plain(value: Any) -> Any:
    if isinstance(value, bytes | memoryview):
        return b64encode(value).decode()
    return value.tolist() if isinstance(value, np.ndarray) else str(value)


def _stored(field: "Field[Any, Any]", value: Any, database: Any) -> Any:
    if value is None or isinstance(field, JSONField):
        return value
    return field.get_db_prep_save(field.to_python(value) if isinstance(value, str) else value, database)
