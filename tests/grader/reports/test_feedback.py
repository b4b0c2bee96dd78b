from classroom import ACCEPTS_NAN, RIGHT, WRITTEN
from optgrade.records.results import class_results
from optgrade.reports import class_report, feedback


def test_a_page_shows_the_whole_written_answer_with_its_picture_and_the_penalty(office):
    office.set_late_policy()
    picture = "iVBORw0KGgo" + "A" * 270_000
    answer = f"Before.\n\n![plot](data:image/png;base64,{picture})\n\nAfter, with $x^2$."
    office.grade({"ada_LATE_101_5_hw2.ipynb": office.solved(**{WRITTEN: answer})})
    page = feedback.page(office.result("ada_101"))
    assert (
        page.index("Before.")
        < page.index(f'<img src="data:image/png;base64,{picture}"')
        < page.index("After, with")
    )
    assert "<msup>" in page and "<b>39 / 50</b>" in page and "Late by 1 day" in page


def test_the_class_report_counts_mistakes_and_pairs_the_long_answers_that_match(office):
    renamed = RIGHT["exact"].replace("best", "b")
    office.grade({"ada.ipynb": office.solved(armijo=ACCEPTS_NAN), "bo.ipynb": office.solved(exact=renamed)})
    path = class_report.write(office.course, "hw2", class_results(office.course, "hw2"))
    page = path.read_text(encoding="utf-8")
    assert "1 of 2</td><td><b>armijo</b>" in page and "<td>exact</td><td>ada; bo</td>" in page
