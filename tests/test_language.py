import re
import subprocess
import sys
from string import Formatter

import pytest
from openpyxl import load_workbook

from fingerdesk.language import catalogue, choose_language, language, languages, tr
from scripts.update_translations import marked
from tests.support import prints

every_language = pytest.mark.parametrize("code", languages()[1:])


@pytest.fixture(scope="module")
def strings():
    return set(marked())


def shape(text):
    placeholders = {field[1:] for field in Formatter().parse(text) if field[1] is not None}
    return placeholders, text.count("&"), text.startswith(" "), text.endswith(" "), text.endswith("…")


def test_the_languages_are_shipped():
    assert {"en", "fr", "es", "ar"} <= set(languages())


@every_language
def test_every_string_is_translated_with_its_placeholders_and_none_is_obsolete(code, strings):
    words = catalogue(code).words
    assert not strings ^ set(words), "run: python -m scripts.update_translations"
    assert not {text: words[text] for text in strings if shape(text) != shape(words[text])}


@pytest.mark.parametrize(
    ("forced", "chosen", "system", "spoken"),
    [
        ("", "", "fr_SN.UTF-8", "fr"),
        ("", "", "de:es_MX", "es"),
        ("", "", "en_GB:fr", "en"),
        ("", "", "C", "en"),
        ("", "ar", "fr", "ar"),
        ("es", "ar", "fr", "es"),
        ("xx", "../ar", "fr", "fr"),
    ],
)
def test_which_language_is_spoken(speak, monkeypatch, forced, chosen, system, spoken):
    monkeypatch.setenv("LANGUAGE", system)
    choose_language(chosen)
    speak(forced)
    assert language() == spoken


def test_english_reads_no_catalogue():
    code = "import sys, fingerdesk.cli; fingerdesk.cli.tr('Name'); sys.exit('polib' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_values_do_not_reorder_a_sentence(speak):
    sentence = "The ID belongs to {0}."
    assert tr(sentence).format("Zoé (7)") == "The ID belongs to Zoé (7)."
    assert "\u2068ليلى (7)\u2069." in tr(sentence).format("ليلى (7)")
    speak("ar")
    assert "\u2068Zoé (7)\u2069." in tr(sentence).format("Zoé (7)")


@every_language
@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_an_exported_list_of_people_imports_again(code, ending, desk, fingerdesk, speak, tmp_path):
    desk.enroll("007", "Zoé ليلى", prints(1), notes="left-handed", fields={"Camp": "Kaya"})
    speak(code)
    assert fingerdesk("export", f"people.{ending}").status == 0
    other = "--registry", tmp_path / "other.db"
    fingerdesk("init", *other)
    assert fingerdesk("import", f"people.{ending}", *other).status == 0
    (person,) = fingerdesk("people", "--json", *other).lines
    assert [person[key] for key in ("id", "name", "notes")] == ["007", "Zoé ليلى", "left-handed"]
    assert person["fields"] == {"Camp": "Kaya"}


@every_language
def test_reports_and_errors_are_translated_and_codes_are_not(code, desk, fingerdesk, speak, tmp_path):
    desk.enroll("1", "Zoé", prints(1))
    desk.events.add("Riz", "once")
    speak(code)
    assert fingerdesk("report", "out.xlsx", "--event", "Riz").status == 0
    book = load_workbook(tmp_path / "out.xlsx")
    assert book.sheetnames[0] == tr("By person") != "By person"
    assert bool(book.active.sheet_view.rightToLeft) == (code == "ar")
    (refusal,) = fingerdesk("erase", "--id", "2", "--yes", "--json").lines
    assert re.fullmatch("[a-z-]+", refusal["error"])
    assert refusal["message"] == tr("Nobody has the ID {0}.").format("2")
