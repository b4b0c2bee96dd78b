"""The marking page in Chromium, opened from the disk, with synthetic answers."""

import re

import pytest

from browser import chromium
from classroom import WRITTEN, place
from optgrade.publishing.demo import filled

pytestmark = pytest.mark.slow
# The keys for an answer, and the points that they give when each of the six items is worth 1.
WAYS = [(["x"], 6), (["3", "x"], 5), (["2", "5", "x"], 4), (["1", "4", "Enter"], 2), (["0", "Enter"], 0)]
DOT = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
MARKUP = "</script><script>document.title = 'ran'</script><img src=x onerror=\"document.title = 'ran'\">"


def open_tab(context, path):
    tab = context.new_page()
    tab.set_default_timeout(15_000)
    tab.goto(path.as_uri())
    return tab


def press(tab, *keys):
    for key in keys:
        tab.keyboard.press(key)


def save(tab, folder):
    with tab.expect_download() as download:
        press(tab, "s")
    download.value.save_as(folder / download.value.suggested_filename)
    return folder / download.value.suggested_filename


@pytest.fixture(scope="module")
def browser():
    with chromium() as page:
        yield page.context.browser


def test_a_marker_gets_through_100_answers_by_keyboard(office, browser):
    blank = office.blank()
    for k in range(100):
        office.hand_in(f"s{k}", filled(blank, {WRITTEN: f"Synthetic answer {k}: $t \\le 1/L$."}))
    office.grade()
    office("mark", "hw2", "-o", "pages")
    context, path, order = browser.new_context(), office.folder / "pages/marker.html", []
    for _ in range(2):
        tab = open_tab(context, path)
        for _ in range(50):
            order.append(int(re.search(r"answer (\d+)", tab.inner_text("#answer"))[1]))
            press(tab, *WAYS[order[-1] % 5][0])
        if len(order) == 50:
            tab.close()
    assert sorted(order) == list(range(100)) != order and tab.inner_text("#progress") == "100 of 100 marked"
    office("mark", "hw2", "--load", save(tab, office.folder))
    scores = {student: (row["status"], float(row["score"])) for student, row in office.rows().items()}
    assert scores == {f"s{k}": ("graded", WAYS[k % 5][1]) for k in range(100)}


def test_items_comments_names_and_work_that_moves_to_another_machine(office, browser):
    notebook = filled(office.blank(), {WRITTEN: f"$x^2$ ![](attachment:a.png) {MARKUP}"})
    notebook["cells"][place(notebook, WRITTEN)]["attachments"] = {"a.png": {"image/png": DOT}}
    office.hand_in("lovelace", notebook)
    office.grade()
    office("mark", "hw2", "--markers", "a,b", "--overlap", "1", "-o", "pages")
    pages, context = office.folder / "pages", browser.new_context()
    tab = open_tab(context, pages / "a.html")
    assert tab.locator("#answer math").count() == 1 and "document.title" in tab.inner_text("#answer")
    assert tab.eval_on_selector_all("#answer img", "all => all.map(img => img.naturalWidth)") == [1]
    assert "lovelace" not in tab.inner_text("body") and tab.title() != "ran"
    press(tab, "n", "Enter")
    assert "lovelace" in tab.inner_text("body") and tab.inner_text("#progress") == "0 of 1 marked"

    press(tab, "a", *"0.5", "Tab", *"<i>Tidy", "Enter", "f", "7")
    assert tab.inner_text("#score") == "6 / 6" and "would make 6.5" in tab.inner_text("#notice")
    press(tab, "z", "1", "7", "e", "1", "2", "Enter", "c", *"fix 0", "Enter")
    assert tab.inner_text("#score") == "2.5 / 6" and "<i>Tidy" in tab.inner_text("#items")
    file = save(tab, office.folder)

    other = open_tab(context, pages / "b.html")
    assert other.inner_text("#progress") == "0 of 1 marked"
    other.set_input_files("#file", file)
    other.wait_for_selector("#notice:has-text('for another marker')")
    press(other, "2")
    elsewhere = open_tab(browser.new_context(), pages / "a.html")
    elsewhere.set_input_files("#file", file)
    elsewhere.wait_for_selector("#score:has-text('2.5 / 6')")
    assert elsewhere.input_value("#comment") == "fix 0"

    files = save(elsewhere, office.folder), save(other, office.folder)
    assert "a gave 2.5, b gave 1" in office("mark", "hw2", "--load", *files, "-o", "pages")
    tab.reload()
    assert "b gave 1, for items 2" in tab.inner_text("#warnings")
    assert tab.inner_text("#progress") == "0 of 1 marked"
    press(tab, "Enter")
    office("mark", "hw2", "--load", save(tab, office.folder))
    assert office.outcome("lovelace") == ("graded", "2.5")
    office("feedback", "hw2")
    assert "<strong>0.5 points:</strong> &lt;i&gt;Tidy" in office.feedback("lovelace")
