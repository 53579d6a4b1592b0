from typing import Any

from django.db.backends.postgresql import base
from psycopg import OperationalError


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        """One dead connection means a restart, so all are checked.

        The pool's own check pauses ever longer after each dead one, and a full pool outlasts the request.
        """
        pool: Any = self.pool
        connection = super().get_new_connection(conn_params)
        try:
            pool.check_connection(connection)
        except OperationalError:
            pool.putconn(connection)
            pool.check()
            return super().get_new_connection(conn_params)
        return connection
