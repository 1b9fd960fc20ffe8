import shutil
from pathlib import Path

import pymupdf
import pytest

from ocr.pdf.tesseract import installed_languages
from tests.ocr.scanning import FOG, NOON, assert_reads, picture_of, printed, read, scan_of, scanned, text_of
from tests.support.programs import unavailable

RUSSIAN = "Утром над рекой стоял густой туман, и лодки долго не выходили из гавани. К полудню небо прояснилось."
OTHERS = {
    "arabic": "في الصباح كان الضباب كثيفا فوق النهر ولم تخرج القوارب من الميناء وعند الظهر صفت السماء وعاد الصيادون",
    "korean": "아침에는 강 위에 짙은 안개가 끼어서 배들이 오랫동안 항구를 떠나지 못했다. 정오가 되자 하늘이 맑아졌다.",
    "hindi": "सुबह नदी के ऊपर घना कोहरा था और नावें देर तक बंदरगाह से नहीं निकलीं। दोपहर तक आसमान साफ हो गया।",
    "hebrew": "בבוקר היה ערפל כבד מעל הנהר והסירות לא יצאו מהנמל. בצהריים השמיים התבהרו והדייגים חזרו אל הרשתות.",
    "greek": "Το πρωί υπήρχε πυκνή ομίχλη πάνω από το ποτάμι και οι βάρκες δεν έβγαιναν από το λιμάνι.",
    "vietnamese": "Buổi sáng sương mù dày đặc trên sông và những chiếc thuyền không rời bến được. Đến trưa trời quang.",
}


@pytest.fixture
def no_languages(tmp_path, monkeypatch):
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))


@pytest.fixture
def only_russian(tmp_path, monkeypatch):
    if "rus" not in installed_languages():
        unavailable("needs Tesseract's Russian data (tesseract-ocr-rus)")
    shutil.copy(Path(pymupdf.get_tessdata(), "rus.traineddata"), tmp_path)
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))


@pytest.mark.parametrize("text", [RUSSIAN, *OTHERS.values()], ids=["russian", *OTHERS])
def test_a_script_that_nothing_reads_says_what_to_install(no_languages, text):
    page = read(scan_of(printed(text)))
    assert (page.method, page.blocks) == ("unread", ())
    assert "install Tesseract's data" in page.notice


def test_the_readable_part_of_a_mixed_page_is_kept(no_languages):
    page = read(scan_of(printed(f"<p>{FOG}</p><p>{RUSSIAN}</p>")))
    assert_reads(page, FOG)
    assert "Some lines are left out" in page.notice


def test_a_chosen_language_that_is_missing_is_named(no_languages):
    page = read(scan_of(printed(FOG)), languages=["deu"])
    assert_reads(page, FOG)
    assert "not installed (deu)" in page.notice


@pytest.mark.parametrize("angle", [0, 180])
def test_an_installed_language_is_found_either_way_up(only_russian, capfd, angle):
    page = read(scanned(picture_of(printed(RUSSIAN)).rotate(angle)))
    assert_reads(page, RUSSIAN)
    assert (page.method, abs(page.turn), page.notice) == ("scan", angle, "")
    assert capfd.readouterr() == ("", "")


def test_each_line_goes_to_the_engine_that_reads_it(only_russian):
    assert_reads(read(scan_of(printed(f"<p>{NOON}</p><p>{RUSSIAN}</p>"))), f"{NOON} {RUSSIAN}")


def test_a_chosen_language_reads_even_one_short_word(only_russian):
    assert text_of(read(scan_of(printed("Гавань")), languages=["rus"])) == "Гавань"


@pytest.mark.parametrize("script", ["arabic", "greek"])
def test_the_wrong_language_is_not_used(only_russian, script):
    assert read(scan_of(printed(OTHERS[script]))).method == "unread"
