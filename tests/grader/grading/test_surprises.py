"""Where the evidence disagrees with a score, a person decides. The evidence itself earns nothing."""

import pytest

from classroom import ACCEPTS_NAN, RIGHT, WRITTEN, insert
from optgrade.grading import jobs
from optgrade.sandbox import memory
from situations import edit, first_line

NEEDS_NORM = first_line("armijo", "norm([1.0])")


def with_passed_check(notebook, code=None):
    metadata = {"optcourse": {"exercise": "armijo", "code": "".join(code.split())}} if code else {}
    shown = {"text/plain": "armijo: 4 of 4 checks passed."}
    output = {"output_type": "display_data", "data": shown, "metadata": metadata}
    return edit(notebook, "test_armijo", outputs=[output])


@pytest.mark.slow
def test_a_green_self_check_on_code_that_fails_here_waits_for_a_person(office):
    office.hand_in("ada", with_passed_check(office.solved(armijo=NEEDS_NORM), "norm([1.0])"))
    assert office.grade()["ada"]["status"] == "pending"
    assert "passed self-check for armijo" in office.needs("ada") and "optcourse resolve" in office.needs(
        "ada"
    )
    assert office.rows(zero=["pending"])["ada"]["score"] == ""

    office.accept("ada")
    assert office.outcome("ada") == ("graded", "38")
    assert office.grade(force=True)["ada"]["score"] == "38"
    office.mark("ada", "test_armijo", 6)
    assert office.outcome("ada") == ("graded", "44")


def test_a_forged_output_earns_nothing(office):
    office.hand_in("ada", with_passed_check(office.blank()))
    row = office.grade()["ada"]
    assert (row["status"], row["score"], row["armijo"]) == ("pending", "", "0")


@pytest.mark.slow
def test_a_self_check_of_code_that_was_since_changed_is_no_surprise(office):
    office.hand_in("ada", with_passed_check(office.solved(armijo=ACCEPTS_NAN), "while not phi(t) <="))
    office.grade()
    assert office.outcome("ada") == ("graded", "43")


def test_a_module_that_was_left_out_is_named(office):
    office.hand_in("ada", office.solved(armijo="from mine import armijo"))
    assert office.grade()["ada"]["status"] == "pending" and "the module mine" in office.needs("ada")


@pytest.mark.slow
def test_an_answer_in_a_newer_pythons_syntax_is_not_scored_as_an_error(office):
    notebook = office.solved(armijo=first_line("armijo", "future syntax"))
    office.hand_in("older", notebook)
    notebook["metadata"]["language_info"] = {"version": "3.99.0"}
    office.hand_in("newer", notebook)
    office.grade()
    assert (office.outcome("older"), office.outcome("newer")) == (("graded", "38"), ("pending", ""))


def test_a_pdf_beside_a_blank_written_answer_is_for_a_marker(office):
    rows = office.grade({"ada_hw2.ipynb": office.solved(), "ada_hw2.pdf": "%PDF-1.7"})
    assert (rows["ada"]["status"], rows["ada"][WRITTEN]) == ("pending", "")


@pytest.mark.slow
def test_in_a_container_as_small_as_gradescopes_a_lack_of_memory_is_not_the_students_fault(
    office, tmp_path, monkeypatch
):
    (limit := tmp_path / "memory.max").write_text(f"{768 * 2**20}\n")
    monkeypatch.setattr(memory, "_CONTAINER_LIMITS", [limit])
    office.hand_in("hungry", office.solved(armijo=first_line("armijo", "np.empty(700 * 2**17)")))
    office.hand_in("wasteful", insert(office.solved(armijo=RIGHT["armijo"]), "armijo", "np.ones(10**8)"))
    jobs.close_graders()
    try:
        office.grade()
    finally:
        jobs.close_graders()
    assert office.outcome("wasteful") == ("graded", "44")
    assert office.outcome("hungry") == ("pending", "") and "576 MB" in office.needs("hungry")
    monkeypatch.undo()  # The instructor moves to a larger machine.
    assert office.grade(force=True)["hungry"]["score"] == "44"


@pytest.mark.parametrize("draft_ran_last, score", [(False, "44"), (True, "43")])
@pytest.mark.slow
def test_the_saved_counts_tell_an_old_draft_at_the_bottom_from_a_change_of_mind(
    office, draft_ran_last, score
):
    notebook = with_passed_check(insert(office.solved(), None, ACCEPTS_NAN + "\n# a draft"), "since changed")
    code = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    for count, cell in enumerate(code, start=2):
        cell["execution_count"] = count
    code[2]["execution_count"] = 50
    code[-1]["execution_count"] = 99 if draft_ran_last else 1
    office.hand_in("ada", notebook)
    assert office.grade()["ada"]["score"] == score
