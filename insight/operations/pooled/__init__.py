"""A pool of PostgreSQL connections, for a process that only serves pages.

Each request has a thread of its own, and so would open a connection of its own. A worker gets no pool: it would not
survive the fork, and a step's threads could take all of it while the lease waits to be renewed.
"""

from django.conf import settings

# The pool doubles its pause between attempts to connect. Once it has given up, the next request starts afresh.
PATIENCE = {"timeout": 30, "reconnect_timeout": 3}


def pool_use() -> None:
    if settings.ENVIRONMENT.database_url and (size := settings.ENVIRONMENT.database_pool):
        database = settings.DATABASES["default"]
        database["ENGINE"] = __name__
        database["OPTIONS"]["pool"] = {"min_size": 1, "max_size": size, **PATIENCE}
