"""Where some words still stand: in any table, or in any file under the home."""

import base64
import email
from contextlib import suppress

from django.conf import settings
from django.db import connection


def places_with(word):
    found = set()
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f'SELECT * FROM "{table}"')
            if any(word in _plain(cell, table).lower() for row in cursor.fetchall() for cell in row):
                found.add(table)
    for path in settings.HOME.rglob("*"):
        if path.is_file() and "sqlite3" not in path.name and word.encode() in (bytes(path) + _content(path)).lower():
            found.add(str(path.relative_to(settings.HOME)))
    return found


def _plain(cell, table):
    if table == "working_memory":
        with suppress(ValueError, TypeError):
            return repr(base64.b64decode(cell, validate=True))
    return str(cell)


def _content(path):
    if path.suffix != ".eml":
        return path.read_bytes()
    return b"".join(part.get_payload(decode=True) or b"" for part in email.message_from_bytes(path.read_bytes()).walk())
