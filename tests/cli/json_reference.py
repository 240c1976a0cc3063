"""Holds what --json prints against the rows of docs/commands.md that describe it."""

import re
from pathlib import Path

PAGE = (Path(__file__).resolve().parents[2] / "docs" / "commands.md").read_text("utf-8")
SUMMARY = ("Chart summary", "A song's chart summary, also")
SONG = ("Song", *SUMMARY)


def keys_of(value):
    if isinstance(value, dict):
        return set(value).union(*map(keys_of, value.values()))
    return set().union(*map(keys_of, value)) if isinstance(value, list) else set()


def rows_below(heading):
    """Each table row of a section, as its first cell and the rest."""
    section = re.search(rf"^{re.escape(heading)}\n(.*?)(?=^#|\Z)", PAGE, re.M | re.S)[1]
    return re.findall(r"^\| (.*?) \| (.*)", section, re.M)


def named_in(place):
    if place.startswith("#"):
        text = " ".join(cell for row in rows_below(place) for cell in row)
    else:
        (text,) = [rest for first, rest in rows_below("## JSON") if place in (first, *re.findall(r"`(.*?)`", first))]
    return set(re.findall(r"`(\w+)`", text))


def undocumented(report, *places):
    """The report's keys that none of the places names. One is a row of the section on JSON, or a heading's tables."""
    keys = keys_of(report)
    assert keys, "the report is empty"
    return keys.difference(*map(named_in, places))
