"""Workbooks."""

import datetime
import zipfile

import pytest

import fastcolloc as fc

xlsxwriter = pytest.importorskip("xlsxwriter")
pytest.importorskip("python_calamine")

ROWS = [
    ["날짜", "본문", "평점", "code"],
    [datetime.date(2019, 8, 1), 'Good, "very"\ngood', 5, "007"],
    [datetime.date(2019, 8, 2), 10, 2.5, "x"],
]


@pytest.fixture
def save(tmp_path):
    def save(**sheets):
        """Each sheet maps a cell, such as "A1", to the row that starts there."""
        options = {"default_date_format": "yyyy-mm-dd"}
        with xlsxwriter.Workbook(tmp_path / "a.xlsx", options) as book:
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                for cell, row in rows.items():
                    sheet.write_row(cell, row)
        return tmp_path / "a.xlsx"

    return save


@pytest.mark.parametrize("cells", [["A1", "A2", "A3"], ["C4", "C6", "C9"]])
def test_a_title_and_empty_rows_change_nothing(save, cells):
    title = {} if "A1" in cells else {"A1": ["Reviews\nof 2019"]}
    corpus = fc.read(save(a=title | dict(zip(cells, ROWS, strict=True))), column="본문", meta=True)
    assert list(corpus) == [["good", None, "very", None, "good"], ["10"]]
    assert {name: column.tolist() for name, column in corpus.meta.items()} == {
        "날짜": [datetime.date(2019, 8, 1), datetime.date(2019, 8, 2)],
        "평점": [5, 2.5],
        "code": ["007", "x"],
    }


def test_sheets(save):
    path = save(empty={}, One={"A1": ["t"], "A2": ["a"]}, Two={"A1": ["t"], "A2": ["b"]})
    with pytest.warns(UserWarning, match="only the sheet 'One' is read.*sheet='Two'"):
        assert list(fc.read(path, column="t")) == [["a"]]
    assert list(fc.read(path, column="t", sheet="two")) == list(fc.read(path, column="t", sheet=3))
    with pytest.raises(ValueError, match="its sheets are 'empty', 'One', 'Two'"):
        fc.read(path, column="t", sheet="Three")
    with pytest.raises(ValueError, match="no column 'x'; its columns are 't'"):
        fc.read(path, column="x", sheet="One")


def test_a_workbook_that_expands_enormously_is_refused(save):
    path = save(a={"A1": ["t"], "XFD1048576": ["stray"]})
    with pytest.raises(ValueError, match="stray cell"):
        fc.read(path, column="t")
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/more.xml", bytes(140 << 20))
    with pytest.raises(ValueError, match="it unpacks to"):
        fc.read(path, column="t")


def test_a_damaged_workbook(save):
    path = save(a={"A1": ["t"]})
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(ValueError, match=r"a\.xlsx: it is damaged"):
        fc.read(path, column="t")


def test_a_table_that_is_only_named_like_a_workbook(read_as):
    with pytest.warns(UserWarning, match="no Excel workbook, so it is read as 'csv'"):
        assert list(read_as("a.xls", "id\ttext\n1\ta b\n", column="text")) == [["a", "b"]]
