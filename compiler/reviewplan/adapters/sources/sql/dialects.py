"""What each engine spells in its own way. Everything else in a query is written once.

Text from a plan or a source enters a query through `literal` or `name` alone.
"""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence

from reviewplan.plan.model import Field

SPACES = (
    "\t\n\v\f\r\x1c\x1d\x1e\x1f \x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009"
    "\u200a\u2028\u2029\u202f\u205f\u3000"
)
"""What `str.strip` removes. Each engine's own `trim` removes fewer, and not the same ones."""

KEY_DIGITS = 15
"""The leading hex digits of a key that are kept as a number: the most that a signed integer holds."""


class Dialect(ABC):
    TEXT = "TEXT"
    DOUBLE = "DOUBLE PRECISION"
    TIME = "TIMESTAMPTZ"
    TRIM = "btrim"

    def literal(self, text: str) -> str:
        return "('" + text.replace("'", "''").replace("\0", "' || chr(0) || '") + "')"

    def name(self, identifier: str) -> str:
        return '"' + identifier.replace('"', '""') + '"'

    def text(self, value: str) -> str:
        """Text that compares by code point."""
        return f"CAST({value} AS {self.TEXT})"

    def trim(self, text: str) -> str:
        """NULL if nothing is left."""
        # Trimming by a set of characters costs as much as hashing, and most values need none.
        first, last = f"ascii({text})", f"ascii({self.last_character(text)})"
        return (
            f"CASE WHEN {first} BETWEEN 33 AND 126 AND {last} BETWEEN 33 AND 126 THEN {text} "
            f"ELSE nullif({self.TRIM}({text}, {self.literal(SPACES)}), '') END"
        )

    def last_character(self, text: str) -> str:
        return f"right({text}, 1)"

    def among(self, text: str, choices: Iterable[str]) -> str:
        """The choices travel as one value, since parsers are slow on 100,000 literals."""
        listed = self.literal(json.dumps(list(choices), ensure_ascii=False))
        return f"{text} IN (SELECT {self.strings_of(listed)})"

    def values(self, rows: Iterable[Sequence[str | int]], alias: str) -> str:
        cells = ((self.literal(cell) if isinstance(cell, str) else str(cell) for cell in row) for row in rows)
        return f"(VALUES {', '.join(f'({", ".join(row)})' for row in cells)}) AS {alias}"

    def try_time(self, text: str) -> str:
        return f"TRY_CAST({text} AS {self.TIME})"

    def epoch(self, time: str) -> str:
        return f"CAST(EXTRACT(EPOCH FROM {time}) AS {self.DOUBLE})"

    def total(self, integers: str) -> str:
        """A sum that cannot overflow."""
        return f"sum({integers})"

    def element(self, array: str, index: int) -> str:
        return f"{array}[{index + 1}]"

    def to_json(self, value: str) -> str:
        return f"to_json({value})"

    @abstractmethod
    def strings_of(self, json_list: str) -> str: ...

    @abstractmethod
    def matches(self, text: str, pattern: str) -> str:
        """Whether a pattern is found. It must mean the same in RE2, in PostgreSQL and in Java."""

    @abstractmethod
    def sha256(self, text: str) -> str:
        """In lower-case hex."""

    @abstractmethod
    def from_hex(self, digits: str) -> str: ...

    @abstractmethod
    def try_json(self, text: str) -> str:
        """Text as a document for `json_at`, in which nothing is found if it is not JSON."""

    @abstractmethod
    def json_at(self, document: str, path: Field) -> tuple[str, str]:
        """What lies at a path: as text, with a string unquoted, and as JSON."""


class DuckDB(Dialect):
    TRIM = "trim"

    def last_character(self, text: str) -> str:
        return f"({text})[-1]"

    def strings_of(self, json_list: str) -> str:
        return f"""unnest(from_json({json_list}, '["VARCHAR"]'))"""

    def matches(self, text: str, pattern: str) -> str:
        return f"regexp_matches({text}, {self.literal(pattern)})"

    def sha256(self, text: str) -> str:
        return f"sha256({text})"

    def from_hex(self, digits: str) -> str:
        return f"CAST('0x' || {digits} AS BIGINT)"

    def try_json(self, text: str) -> str:
        return f"TRY_CAST({text} AS JSON)"

    def json_at(self, document: str, path: Field) -> tuple[str, str]:
        pointer = "".join("/" + str(part).replace("~", "~0").replace("/", "~1") for part in path)
        arguments = f"{document}, {self.literal(pointer or '$')}"
        return f"json_extract_string({arguments})", f"json_extract({arguments})"


class PostgreSQL(Dialect):
    def literal(self, text: str) -> str:
        # With E, a backslash means the same whatever the server's settings.
        return super().literal(text.replace("\\", "\\\\")).replace("(", "(E", 1)

    def text(self, value: str) -> str:
        return f'({super().text(value)} COLLATE "C")'

    def try_time(self, text: str) -> str:
        # The others cut a time at the microsecond, where PostgreSQL would round it into the next day.
        return rf"CAST(regexp_replace({text}, '([.][0-9]{{6}})[0-9]+', E'\\1') AS {self.TIME})"

    def to_json(self, value: str) -> str:
        return f"to_jsonb({value})"

    def strings_of(self, json_list: str) -> str:
        return f"json_array_elements_text(CAST({json_list} AS JSON))"

    def matches(self, text: str, pattern: str) -> str:
        return f"({text} ~ {self.literal(pattern)})"

    def sha256(self, text: str) -> str:
        return self.text(f"encode(sha256(convert_to({text}, 'UTF8')), 'hex')")

    def from_hex(self, digits: str) -> str:
        return f"CAST(CAST('x' || {digits} AS BIT({4 * KEY_DIGITS})) AS BIGINT)"

    def try_json(self, text: str) -> str:
        return f"CASE WHEN {self.matches(text, r'^\s*[\[{]')} THEN CAST({text} AS JSON) END"

    def json_at(self, document: str, path: Field) -> tuple[str, str]:
        steps = f"CAST(ARRAY[{', '.join(self.literal(str(part)) for part in path)}] AS TEXT[])"
        return self.text(f"{document} #>> {steps}"), self.text(f"{document} #> {steps}")


class Spark(Dialect):
    TEXT = "STRING"
    DOUBLE = "DOUBLE"
    TIME = "TIMESTAMP_LTZ"

    def literal(self, text: str) -> str:
        # Spark's settings decide what quotes, backslashes and ${…} mean in a string. Hex has none of them.
        return f"CAST(X'{text.encode().hex()}' AS STRING)"

    def name(self, identifier: str) -> str:
        return "`" + identifier.replace("`", "``") + "`"

    def trim(self, text: str) -> str:
        # Spark would compile each branch of the quicker form, wherever the text is used.
        return f"nullif(btrim({text}, {self.literal(SPACES)}), '')"

    def try_time(self, text: str) -> str:
        # Spark reads a zone only after seconds.
        return super().try_time(f"regexp_replace({text}, '([T ][0-9]+:[0-9]+)([Z+-])', '$1:00$2')")

    def epoch(self, time: str) -> str:
        return f"CAST({time} AS DOUBLE)"

    def total(self, integers: str) -> str:
        return f"sum(CAST({integers} AS DECIMAL(28, 0)))"

    def element(self, array: str, index: int) -> str:
        return f"get({array}, {index})"

    def strings_of(self, json_list: str) -> str:
        return f"explode(from_json({json_list}, 'ARRAY<STRING>'))"

    def matches(self, text: str, pattern: str) -> str:
        return f"regexp_like({text}, {self.literal(pattern)})"

    def sha256(self, text: str) -> str:
        return f"sha2({text}, 256)"

    def from_hex(self, digits: str) -> str:
        return f"CAST(conv({digits}, 16, 10) AS BIGINT)"

    def try_json(self, text: str) -> str:
        return text

    def json_at(self, document: str, path: Field) -> tuple[str, str]:
        # A variant tells a string from an object, and null from the text "null". But it rewrites 1.0 as 1.
        steps = self.literal("$" + "".join(f"[{part!r}]" for part in path))
        found = f"to_json(try_variant_get(try_parse_json({document}), {steps}))"
        text = f"get_json_object({document}, {steps})"
        return (
            f"CASE WHEN {found} <> 'null' THEN {text} END",
            f"CASE WHEN left({found}, 1) IN ('[', '{{') THEN {text} ELSE {found} END",
        )


DUCKDB, POSTGRESQL, SPARK = DuckDB(), PostgreSQL(), Spark()
