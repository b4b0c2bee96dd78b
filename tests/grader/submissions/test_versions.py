from itertools import permutations

from optgrade.submissions.versions import OrderDoubt, Origin, Route, Version, choose


def version(work, route=Route.MOODLE, day=1, sequence=0, **more):
    return Version(0, work, work, Origin(route, sequence=sequence), None, dated=day, received=0, **more)


def test_the_newest_counts_in_whatever_order_the_downloads_come():
    by_date = [version(work, day=day) for day, work in enumerate("abc")]
    by_attachment = [version(work, Route.CANVAS, 9 - k, sequence=k + 1) for k, work in enumerate("abc")]
    for versions in (*permutations(by_date), *permutations(by_attachment)):
        choice = choose(list(versions))
        assert (choice.version.work, choice.doubt) == ("c", None)


def test_a_repair_outlasts_a_later_download_of_the_same_work_but_not_new_work():
    versions = [version("a"), version("repaired", Route.IN_PLACE), version("a", day=5)]
    assert choose(versions).version.work == "repaired"
    assert choose([*versions, version("b", day=6)]).version.work == "b"


def test_an_order_that_the_dates_do_not_show_is_in_doubt():
    assert choose([version("a"), version("b"), version("a")]).doubt == OrderDoubt.SAME_DATE
    assert choose([version("a", day=5), version("b", Route.FOLDER, day=2)]).doubt == OrderDoubt.OTHER_ROUTE


def test_the_instructors_choice_counts_and_an_undone_version_does_not():
    assert choose([version("a", day=5), version("b", chosen=True)]).version.work == "b"
    assert choose([version("a"), version("b", day=5, undone=True)]).version.work == "a"
    assert choose([version("a", undone=True)]) is None
