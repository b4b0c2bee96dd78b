from datetime import datetime

import pytest

from optgrade.course.folder import CourseError
from optgrade.course.nbgrader_options import exchange_zone, gradebook_path
from optgrade.course.settings import Settings


@pytest.mark.parametrize("due", ["hw2 = 2027-02-01T23:00:00+01:00", 'HW2 = "2027-02-01 22:00Z"'])
def test_a_due_date_is_read_in_utc_however_it_is_spelled(office, due):
    (office.root / "course.toml").write_text(f"\ufeff[Due]\r\n{due}\r\n", encoding="utf-8")
    assert Settings.of(office.course).due == {"hw2": datetime(2027, 2, 1, 22)}


@pytest.mark.parametrize(
    "text, cause",
    [("[due]\nhw2 = '01/02/2027'", "year first"), ("[late]\npercent = 1", "not a setting"), ("[due", "TOML")],
)
def test_a_mistake_in_the_settings_is_named(office, text, cause):
    (office.root / "course.toml").write_text(text)
    with pytest.raises(CourseError, match=cause):
        Settings.of(office.course)


def test_nbgraders_own_settings_are_followed(office):
    config = office.root / "nbgrader_config.py"
    config.write_text("c.CourseDirectory.db_url = 'sqlite:////data/marks.db'\nc.Exchange.timezone = 'EST'")
    assert (str(gradebook_path(office.course)), exchange_zone(office.course)) == ("/data/marks.db", "EST")
    config.write_text("c.CourseDirectory.db_url = 'postgresql://localhost/marks'")
    with pytest.raises(CourseError, match="keeps scores in SQLite"):
        gradebook_path(office.course)
