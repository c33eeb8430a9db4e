"""Fields that are given by folders called `task=chat`, as data lakes lay out their files."""

from dataclasses import replace
from urllib.parse import unquote

from reviewplan.adapters.sources.sql.tables import Shape, Table
from reviewplan.base.names import name_key

_NULL = "__HIVE_DEFAULT_PARTITION__"


def with_folder_fields(table: Table) -> Table:
    """A file's own field always wins. DuckDB would let any folder above the source overwrite it."""
    literal, own = table.dialect.literal, set(map(name_key, table.shapes))
    by_name: dict[str, dict[str, str]] = {}
    for file, origin in table.origins.items():
        for name, equals, value in (folder.partition("=") for folder in origin.path.parts[:-1]):
            if name and equals and name_key(unquote(name)) not in own:
                by_name.setdefault(unquote(name), {})[file] = "" if value == _NULL else unquote(value)
    stored_as = {
        name: f"[{', '.join(map(literal, values.values()))}]"
        f"[list_position([{', '.join(map(literal, values))}], {table.file})]"
        for name, values in by_name.items()
    }
    shapes: dict[str, Shape] = {**table.shapes, **dict.fromkeys(stored_as, "text")}
    return replace(table, shapes=shapes, stored_as={**table.stored_as, **stored_as})
