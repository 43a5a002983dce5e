import csv

import openpyxl
import pytest

from tests.support import pdf_text, prints, save


@pytest.fixture
def rice(fingerdesk, desk, tmp_path):
    (tmp_path / "roster.csv").write_text(
        "ID,Name,Village,Household\n1,Zoë,Kaya,H1\n2,=2+2,Kaya,H1\n3,ليلى حداد,Kaya,H2\n4,<r>Di</r>,Dori,H3\n", "utf-8"
    )
    assert fingerdesk("import", "roster.csv").status == 0
    desk.enroll("1", "", prints(1))
    (made,) = fingerdesk(
        "event", "add", "Rice", "--rule", "once", "--where", "village=Kaya", "--per", "household", "--json"
    ).lines
    assert (made["eligible"], made["per"]) == (2, ["Household"])
    return fingerdesk


def test_a_day_by_commands(rice, tmp_path):
    def check_in(person_id, *more):
        return rice("check-in", "--id", person_id, "--reason", "worn", "--event", "Rice", "--json", *more).lines[0]

    assert [
        line["id"] for line in rice("people", "--where", "Village=kaya", "--where", "household=H1", "--json").lines
    ] == ["1", "2"]
    assert rice("field", "set", "village", "--shown").status == 0
    (first,) = rice("identify", save(tmp_path / "a.png", 1, 5), "--event", "Rice", "--json").lines
    assert (first["decision"], first["admission"], first["fields"]) == ("match", "admitted", {"Village": "Kaya"})
    assert (check_in("2")["earlier"]["person"], check_in("4")["admission"]) == ("1", "not-eligible")
    assert rice("verify", "--id", "1", "a.png", "--event", "Rice", "--json").lines[0]["admission"] == "repeat"
    assert rice("identify", "a.png", "--no-visit", "--json").lines[0]["admission"] is None
    (visit,) = rice("visits", "--event", "Rice", "--from", "2020-01-01", "--json").lines
    assert (visit["visit"], visit["person"], len(rice("visits", "--all", "--json").lines)) == (first["visit"], "1", 4)
    assert rice("void", visit["visit"], "--reason", "left without it").status == 0
    assert [check_in("2")["admission"], check_in("4", "--override", "moved here")["admission"]] == ["admitted"] * 2
    (counts,) = rice("report", "--event", "Rice", "out.csv", "--json").lines
    assert [counts[key] for key in ("eligible", "admitted", "absent", "refused", "overrides")] == [2, 2, 1, 3, 1]
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        rows = {row["ID"]: row for row in csv.DictReader(file)}
    assert (rows["2"]["Name"], rows["3"]["Status"], "moved here" in rows["4"]["Remarks"]) == ("'=2+2", "absent", True)
    assert rice("event", "close", "Rice").status == 0
    assert (check_in("3")["error"], rice("event", "list", "--json").lines[0]["closed"]) == ("event-closed", True)


def test_reports_keep_names_as_text(qapp, rice, tmp_path):
    for name in "out.xlsx", "out.pdf":
        assert rice("report", name).status == 0
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx")["By person"]
    assert [(cell.value, cell.data_type) for cell in sheet["B"][1:]] == [
        (name, "s") for name in ("Zoë", "=2+2", "ليلى حداد", "<r>Di</r>")
    ]
    text = pdf_text("out.pdf")
    assert all(name in text for name in ("Zoë", "=2+2", "<r>Di</r>", "absent"))


@pytest.mark.parametrize(
    ("command", "code"),
    [
        ("event add rice --rule daily", "event-exists"),
        ("event add Oil --rule once --where vilage=Kaya", "no-such-field"),
        ("event add Oil --rule once --id 1 --id 9", "no-such-person"),
        ("check-in --id 1 --reason x --override y", "event-needed"),
        ("field remove Household", "field-in-use"),
        ("visits --from 2027-02-01 --to 2027-01-01", "bad-days"),
        ("void nonsense --reason x", "no-such-visit"),
        ("report --event Rice out.doc", "unknown-format"),
        ("report --event Rice --table shifts out.csv", "no-such-table"),
    ],
)
def test_refusals_name_their_cause(rice, command, code):
    ran = rice(*command.split(), "--json")
    assert (ran.status, ran.lines[0]["error"]) == (1, code)
