"""PostgreSQL: one read-only transaction, so that every query sees the same rows."""

import re
from contextlib import ExitStack
from importlib.util import find_spec
from typing import Any

lazy import psycopg

from reviewplan.adapters.sources.engines.base import Engine, missing_extra
from reviewplan.adapters.sources.model import Progress
from reviewplan.adapters.sources.sql.dialects import POSTGRESQL
from reviewplan.adapters.sources.sql.tables import Shape, Table
from reviewplan.base.errors import ReviewplanError

_SHAPES: dict[str, Shape] = {
    **dict.fromkeys(("int2", "int4", "int8", "numeric"), "exact"),
    **dict.fromkeys(("float4", "float8"), "float"),
    **dict.fromkeys(("timestamp", "timestamptz"), "time"),
    **dict.fromkeys(("json", "jsonb"), "json"),
}
_CATEGORIES: dict[str, Shape] = {"S": "text", "A": "nested", "C": "nested"}
# Left to the system, a connection that went silent would be waited on for two hours.
_TIMEOUTS = {"connect_timeout": 15, "keepalives_idle": 30, "keepalives_interval": 10}
_ADDRESS = "write it as postgresql://user@host:5432/database, with the password in PGPASSWORD or ~/.pgpass"


class PostgreSQLEngine(Engine):
    def __init__(self, url: str, progress: Progress | None) -> None:
        super().__init__(progress)
        self._url = url

    def connect(self, stack: ExitStack) -> None:
        if not find_spec("psycopg"):
            raise missing_extra("postgresql")
        # A raw @ or / in a password turns part of it into a host or a port, which an error would then print.
        if re.search("://.*[@/].*@", self._url):
            raise ReviewplanError("--engine has an @ or a / that must be written as %40 or %2F", _ADDRESS)
        try:
            settings: dict[str, Any] = _TIMEOUTS | psycopg.conninfo.conninfo_to_dict(self._url)
        except psycopg.Error, UnicodeError:
            raise ReviewplanError("--engine is not a PostgreSQL address", _ADDRESS) from None
        self._password = settings.get("password")
        settings.pop("client_encoding", None)
        try:
            self._connection = psycopg.connect(client_encoding="UTF8", **settings)
        except psycopg.Error as error:
            hint = "check the host, the user and the password, which may be in PGPASSWORD or ~/.pgpass"
            raise ReviewplanError(f"cannot connect to PostgreSQL: {self._reason(error)}", hint) from None
        stack.callback(self._connection.close)
        if (encoding := self._connection.info.parameter_status("server_encoding")) != "UTF8":
            raise ReviewplanError(
                f"the database's encoding is {encoding}, and a draw needs UTF8",
                "export the table, and pass the file as --source",
            )
        self._connection.read_only = True
        self._connection.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
        settings = {"TimeZone": "UTC", "DateStyle": "ISO", "extra_float_digits": "1", "jit": "off"}
        changes = (f"set_config('{name}', '{value}', true)" for name, value in settings.items())
        self.rows(f"SELECT {', '.join(changes)}", "Connecting")

    def table(self, name: str) -> Table:
        """The name is tried as it is written, and then in lower case, as PostgreSQL reads a bare one."""
        quoted = ".".join(POSTGRESQL.name(part.strip('"')) for part in name.split("."))
        exact, lowered = (f"to_regclass({POSTGRESQL.literal(text)})" for text in (quoted, quoted.lower()))
        columns = self.rows(
            "SELECT attrelid::regclass::text, attname, base.typname, base.typcategory FROM pg_attribute "
            "JOIN pg_type own ON own.oid = atttypid "
            "JOIN pg_type base ON base.oid = coalesce(nullif(own.typbasetype, 0), own.oid) "
            f"WHERE attrelid = coalesce({exact}, {lowered}) "
            "AND attnum > 0 AND NOT attisdropped ORDER BY attnum",
            "Connecting",
        )
        if not columns:
            raise ReviewplanError(
                f"the database has no table or view {name}",
                "check the plan's `table`, and the database in --engine",
            )
        shapes = {
            column: _SHAPES.get(kind) or _CATEGORIES.get(group, "other") for _, column, kind, group in columns
        }
        # A decimal can be NaN here, which would count as above every number.
        stored_as = {
            column: f"nullif({POSTGRESQL.name(column)}, 'NaN')"
            for _, column, kind, _ in columns
            if kind == "numeric"
        }
        return Table(POSTGRESQL, name, columns[0][0], shapes, stored_as)

    def rows(self, query: str, doing: str) -> list[Any]:
        self.tell(doing)
        try:
            return self._connection.execute(query.encode()).fetchall()
        except psycopg.Error as error:
            if self._connection.broken:
                message, hint = "the connection to PostgreSQL was lost", "nothing was written: draw again"
            elif isinstance(error, psycopg.DataError):
                message, hint = "PostgreSQL cannot read a value", "correct it, or draw from a view without it"
            else:
                message, hint = (
                    "PostgreSQL stopped the query",
                    "check the user's rights and statement_timeout",
                )
            raise ReviewplanError(f"{message}: {self._reason(error)}", hint) from None

    def keep(self, query: str, doing: str) -> str:
        """A read-only transaction can store nothing, so each use reads the table again."""
        return f"({query}) AS listing"

    def _reason(self, error: psycopg.Error) -> str:
        reason = str(error)
        if self._password:
            reason = re.sub(rf"(?<!\w){re.escape(self._password)}(?!\w)", "…", reason)
        return reason.strip().partition("\n")[0].removeprefix("connection failed: ")[:300]
