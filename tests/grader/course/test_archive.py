import zipfile

import pytest

from office import zip_of
from optgrade.course.archive import Unreadable, fingerprint, in_folder, in_zip, safe_name


def test_litter_is_left_out_of_a_zip():
    files = dict.fromkeys(["a\\hw2.ipynb", "__MACOSX/._x", "a/.ipynb_checkpoints/x.ipynb", "Thumbs.db"], "x")
    assert [entry.name for entry in in_zip(zip_of(files))] == ["a/hw2.ipynb"]


def test_a_link_is_not_followed(tmp_path):
    (tmp_path / "own").write_text("x")
    (tmp_path / "link").symlink_to(__file__)
    assert [entry.name for entry in in_folder(tmp_path)] == ["own"]


def test_an_archive_that_is_too_big_is_refused_unread(tmp_path):
    with zipfile.ZipFile(tmp_path / "in.zip", "w") as archive:
        archive.writestr("ada.ipynb", b"{}")
        archive.infolist()[0].file_size = 2**40
    with pytest.raises(Unreadable, match="unpacks to more"):
        in_zip(tmp_path / "in.zip")


@pytest.mark.parametrize("name", ["..", "a/b", "a\\b", "x" * 300, "[a]*", "\0", ""])
def test_any_text_names_one_file(tmp_path, name):
    (tmp_path / safe_name(name)).touch()
    assert [path.name for path in tmp_path.glob(safe_name(name))] == [safe_name(name)]


def test_a_fingerprint_follows_names_and_contents_but_not_dates():
    def of(files, day=1):
        return fingerprint(in_zip(zip_of(files, day)))

    assert of({"a": "bc"}) == of({"a": "bc"}, day=2)
    assert len({of({"a": "bc"}), of({"ab": "c"}), of({"a": "bd"})}) == 3
