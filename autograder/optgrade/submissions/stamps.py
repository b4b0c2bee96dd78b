"""Read a timestamp.txt. One text can mean several times, and then all of them are given."""

import re
import zoneinfo
from datetime import UTC, datetime, timedelta, tzinfo
from functools import cache

from dateutil import parser, tz

_YEAR_FIRST = re.compile(r"\s*\d{4}")
_ABBREVIATION = re.compile(r"\s(?!AM|PM)([A-Z][A-Za-z]{1,4})$")


def readings(text: str, exchange_zone: str | None = None) -> list[datetime]:
    """Return the times that a stamp can mean, in UTC without a zone, and none if it is not a time.

    nbgrader ends a stamp with its zone's abbreviation, and CST or IST is several zones. The exchange's own
    zone settles that. A stamp with no zone is in UTC, as in nbgrader.
    """
    text = re.sub(r"(UTC|GMT)(?=[+-])", "", text.strip()[:100])  # dateutil would read GMT+1 as west of GMT.
    abbreviation = _ABBREVIATION.search(text)
    if abbreviation:
        text = text[: abbreviation.start()]
    if not re.search(r"\d:\d\d|T\d{4}", text):  # A date alone, or a number, is no time of handing in.
        return []
    found = set()
    for day_first in [False] if _YEAR_FIRST.match(text) else [False, True]:
        try:
            moment = parser.parse(text, dayfirst=day_first)
            if moment.tzinfo:
                found.add(moment.astimezone(UTC).replace(tzinfo=None))
            elif abbreviation:
                found |= {moment - offset for offset in _offsets(abbreviation[1], moment, exchange_zone)}
            else:
                found.add(moment)
        except (ValueError, OverflowError):
            continue
    return sorted(found)


def _offsets(abbreviation: str, moment: datetime, exchange_zone: str | None) -> set[timedelta]:
    if abbreviation.upper() in ("UTC", "GMT"):
        return {timedelta()}
    own = tz.gettz(exchange_zone) if exchange_zone else None
    if own and (offsets := _offsets_in(own, abbreviation, moment)):
        return offsets
    return _offsets_anywhere(abbreviation, moment.year)


def _offsets_in(zone: tzinfo, abbreviation: str, moment: datetime) -> set[timedelta]:
    """When clocks go back an hour comes twice, with two abbreviations."""
    both = [moment.replace(tzinfo=zone, fold=fold) for fold in (0, 1)]
    return {local.utcoffset() or timedelta() for local in both if local.tzname() == abbreviation}


@cache
def _offsets_anywhere(abbreviation: str, year: int) -> set[timedelta]:
    winter_and_summer = [datetime(year, 1, 15), datetime(year, 7, 15)]
    zones = map(zoneinfo.ZoneInfo, zoneinfo.available_timezones())
    return {
        offset
        for zone in zones
        for day in winter_and_summer
        for offset in _offsets_in(zone, abbreviation, day)
    }


def as_nbgrader_reads(text: str | None) -> datetime | None:
    """Formgrader takes work as graded only if the gradebook holds its own reading, right or not."""
    parts = (text or "").strip().split(" ")
    try:
        if len(parts) == 3:
            zone = int(parts[2]) if parts[2].lstrip("+-").isdigit() else tz.gettz(parts[2])
            moment = parser.parse(f"{parts[0]} {parts[1]} TZ", tzinfos={"TZ": zone})
        else:
            moment = parser.parse(text or "")
        return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    except (ValueError, OverflowError):
        return None
