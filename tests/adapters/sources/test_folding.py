import sys
import unicodedata

from reviewplan.adapters.sources.sql import folding
from reviewplan.adapters.sources.sql.dialects import SPACES


def test_the_spaces_are_those_that_python_strips():
    assert sorted(SPACES) == [chr(code) for code in range(sys.maxunicode) if not chr(code).strip()]


def test_no_character_that_has_a_case_or_parts_is_overlooked():
    listed = {character for pairs in folding._foldings().values() for character, _ in pairs}
    for character in map(chr, range(0x80, 0x32000)):
        if unicodedata.normalize("NFD", character).casefold().lower() != character:
            assert character in listed
