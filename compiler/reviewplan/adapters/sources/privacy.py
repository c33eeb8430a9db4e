"""What may be committed of production output: ids and stratum names that are short and name no one."""

import re

from reviewplan.adapters.sources.sql.dialects import Dialect

ADDRESS = "[^@ ]@[^@ /]+[.][A-Za-z]{2}"
"""An email address, as a pattern that Python and every engine read alike."""
LONGEST = 200


def is_fit_to_commit(text: str) -> bool:
    return len(text) <= LONGEST and not re.search(ADDRESS, text)


def has_address(dialect: Dialect, text: str) -> str:
    return f"CASE WHEN {text} LIKE '%@%' THEN {dialect.matches(text, ADDRESS)} ELSE FALSE END"
