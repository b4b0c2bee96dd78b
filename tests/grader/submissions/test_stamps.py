from datetime import datetime

import pytest

from optgrade.submissions.stamps import readings

NOON = datetime(2027, 1, 20, 12)


@pytest.mark.parametrize(
    "stamp",
    [
        "2027-01-20 12:00:00.000000 UTC",
        "2027-01-20 13:00:00.000000 CET",
        "2027-01-20 07:00:00.000000 EST",
        "2027-01-20 09:00:00.000000 -03",
        "2027-01-20T17:30:00+05:30\r\n",
        "2027-01-20 13:00 GMT+1",
        "20/01/2027 12:00",
        "Jan 20, 2027 12:00 PM",
    ],
)
def test_a_stamp_is_read_in_its_own_zone(stamp):
    assert readings(stamp) == [NOON]


def test_a_stamp_that_can_mean_several_times_gives_them_all():
    assert NOON in readings("2027-01-20 06:00:00 CST") and len(readings("2027-01-20 06:00:00 CST")) > 1
    assert readings("2027-01-20 06:00:00 CST", "America/Chicago") == [NOON]
    assert readings("01/02/2027 12:00") == [datetime(2027, 1, 2, 12), datetime(2027, 2, 1, 12)]


@pytest.mark.parametrize("stamp", ["", "yesterday", "2027-01-20", "46042.5", "2027-01-20 12:00 XYZ"])
def test_what_is_no_time_has_no_reading(stamp):
    assert readings(stamp) == []
