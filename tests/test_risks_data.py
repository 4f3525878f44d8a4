"""Points from files and arrays."""

import json
from fractions import Fraction as F

import numpy as np
import pytest
from click.testing import CliRunner

import symcalib
from symcalib.cli import main
from symcalib.reading import distributions
from symcalib.reading.distributions import read_distribution

EQUAL = [(F(1, 2), F(-1, 4), 1, F(1, 2)), (F(-1, 8), 0, -1, F(1, 2))]
WEIGHED = [(F(1, 2), F(-1, 4), 1, F(3, 4)), (F(-1, 8), 0, -1, F(1, 4))]
CLEAN = "x1,x2,label\n0.5,-0.25,1\n-0.125,0,-1\n"


def read(points):
    return [(*atom.x, atom.label, atom.mass) for atom in read_distribution(points)]


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (path := tmp_path / "points.csv").write_bytes(text.encode(encoding))
        return path

    return save


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "0.5,-0.25,+1\r\n-0.125,0,-1",
        "1/2, −1/4, 1\r-1.25E-1, 0, -1.0\r",
        "sep=;\nX1;X2;Label\n0,5;-0,25;1\n;;\n\n-0,125;0;-1\n",
        '"0,5","-0,25",1\n"-0,125",0,-1\n',
        "Run,7\nHeld out, May, final\n\nclass,x_2,x_1\n1,-0.25,0.5\n0,0,-0.125\n",
        "My points\n0.5\t-0.25\t1\n-0.125\t0\t-1\n",
        "# x1 x2 label\n 0.5  -0.25  1\n-0.125  0  -1\n",
        "y,x,label\n-0.25,0.5,1\n0,-0.125,-1\n",
        "y,x1,x0\n1,-0.25,0.5\n-1,0,-0.125\n",
        ",x1,x2,y,remark\n0,0.5,-0.25,1,odd\n1,-0.125,0,-1,\n",
        "class,height,weight\n1,0.5,-0.25\n-1,-0.125,0\n",
        ",0,1,2\n0,0.5,-0.25,1\n1,-0.125,0,-1\n",
        "0,1,label\n0.5,-0.25,1\n-0.125,0,0\n",
        "# label x2 x1\n1,-0.25,0.5\n-1,0,-0.125\n",
        'x1,x2,label,note\n0.5,-0.25,1,"odd,\nsee 1, 2"\n-0.125,0,-1,\n',
        "# x1 x2 label id\n0.5,-0.25,1,1\n-0.125,0,-1,2\n",
        "# a,b,c\n0.5,-0.25,1\n-0.125,0,-1\n",
        "Run 7 of 2026-01-31\n0.5,-0.25,1\n-0.125,0,-1\n",
        "id,x1,x2,label,day\na,0.5,-0.25,1,2026-01-31\nb,-0.125,0,-1,31.01.2026\n",
        ",0.5,-0.25,1,,\n,-0.125,0,-1,,\n",
    ],
)
def test_a_file_is_read_however_it_was_saved(saved, text):
    assert read(saved(text)) == EQUAL


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_the_encoding_does_not_matter(saved, encoding):
    assert read(saved(CLEAN, encoding)) == read(saved(f"Größen\n{CLEAN}", encoding)) == EQUAL


@pytest.mark.parametrize(
    "text", ["0.5,-0.25,1,3\n-0.125,0,-1,1", "Weight;id;x;y;label\n1,500;7;0,5;-0,25;1\n0,5;8;-0,125;0;-1"]
)
def test_masses_are_read(saved, text):
    assert read(saved(text)) == WEIGHED


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "has no points"),
        ("0,1,0\n0.6,0.8,1\n-0.6,-0.8,0\n", "line 1: 0, 1, 0 may be a point or the numbers of the columns"),
        ("0,0.5,0.25,1\n1,-0.5,0.1,-1\n2,0.5,0.1,1\n", "the first column counts the rows"),
        ("x1,x2,label\n", "has no points"),
        ("0.5,n/a,1\n0,0,1\n", "line 1: x2 is 'n/a'"),
        ("0.5,,\n0,0,1\n", "line 1: a point is x1, x2, label"),
        (CLEAN + "0.5,,1\n", "line 4: x2 is missing"),
        (CLEAN + "Total,2,0\n", "line 4: x1 is 'Total'"),
        (CLEAN + "0,0,1,2\n", "line 4: it has more cells than the header"),
        (CLEAN + "0,0,0\n", "label of the point in line 4 .* is 0"),
        (CLEAN + "1,0.01,1\n", "line 4 .* outside the unit disc: its norm is 1.00005"),
        ("0,0,0\n0,0,1\n0,0,2\n", "line 3 .* is 2"),
        ("0,5,0,25,1\n", "separate the cells by semicolons"),
        ("x1,x2,x3,label\n0,0,0.5,1\n", "column 'x3'"),
        ("x1,x2,label,share\n0,0,1,90%\n0,1,1,10 %\n", "column 'share'"),
        ("x1,x2,mass\n0,0,1\n", "left for the label"),
        ("x1,x2,X1,label\n0,0,0,1\n", "two columns are named"),
        ("0.5;0;1;1,000\n0.5;0;1;2\n", "may group thousands"),
        ("0,5;0;1;1.000\n0,5;0;1;2\n", "line 1: the mark in '1.000'"),
        ("1;0;1;1,000\n", "may group thousands"),
        ("x1;x2;label;count\n1;0;1;1.200\n0;1;-1;300\n", "line 2: the mark in '1.200'"),
        ("0,0,0\n0.6,0.8,1\n-0.6,-0.8,0\n", "line 1: 0, 0, 0 may be a point"),
        ("id,x1,x2,label\n1,0.5,0,1\n2,0,0.5,0\nSumme,0.5,0.5,1\n", "line 4: the row 'Summe' seems to sum"),
        ("name,x1,x2,label\na,0.5,0,1\nb,0,0.5,0\nTOTAL,0.5,0.5,1\n", "line 4: the row 'TOTAL'"),
        ('x1,x2,label,note\n0.5,0,1,"big\n0,0.5,-1,ok\n0,0,1,ok\n', "line 2: a quotation mark is not closed"),
        ('x1\tx2\ty\tnote\n0\t0\t1\ta\n1\t0\t1\t"\n0\t1\t-1\t"\n', "line 3: a quotation mark"),
        ("a,b,c\n#N/A,#DIV/0!,#VALUE!\n0.5,0,1\n", "line 2: x1 is '#N/A'"),
        (",x1,x2,label\n0,0.5,0,1\n1,0,0.5,-1\nmin,0,0,-1\nmax,0.5,0.5,1\n", "line 4: the row 'min'"),
        ("id,x1,x2,label\nGesamt,0.5,0.5,1\n1,0.5,0,1\n2,0,0.5,0\n", "line 2: the row 'Gesamt'"),
        ("name,x1,x2,label\na,0.5,0,1\nA Total,0.5,0,1\nb,0,0.5,0\n", "line 3: the row 'A Total'"),
        ("x1;x2;label;n\n0.5;0;1;2 000\n0;0.5;-1;1 000\n", "column 'n'"),
        ('"x1" "x2" "label"\n"1" 0.5 0 1\n"2" 0 0.5 -1\n', "row names"),
        *(
            (f"{first}\n0.5,0,1\n0,0.5,-1\n", "line 1: .* may be a damaged point")
            for first in ["0.5;0.25;1", '"0.5,0.25,1"', "[0.5 0.25 1]", "#N/A,#REF!,#DIV/0!", "O.5,O.25,l"]
        ),
        ("a,b,c\nNaN,NaN,NaN\n0.5,0,1\n", "line 2: x1 is 'NaN'"),
        ("a,b,c\n(0.5),(0.2),(1)\n0.5,0,1\n", "line 2: x1 is"),
    ],
)
def test_an_unclear_file_is_refused_with_its_cause(saved, text, cause):
    with pytest.raises(symcalib.InputError, match=cause):
        read(saved(text))


@pytest.mark.parametrize("kind", [np.float64, np.float32])
def test_an_array_holds_the_decimals_that_it_shows(kind):
    assert read(np.array([[0.1, -0.3, 1]], kind)) == [(F(1, 10), F(-3, 10), 1, 1)]


@pytest.mark.parametrize(
    ("points", "cause"),
    [
        ((np.zeros((3, 2)), np.ones(3)), "column_stack"),
        (np.array([0.5, 0, 1]), "one row for each point"),
        (np.zeros((3, 2)), "row 1 must be two coordinates"),
        (np.array([[0, 0, 1], [np.nan, 0, 1]]), "row 2: 'nan'"),
        ("missing.csv", "missing.csv cannot be read"),
        ([(0, 0, 1)] * 6, "at most 5 points"),
        ([(0, 0, 1, F(1, 10**400 + i)) for i in range(3)], "common denominator"),
    ],
)
def test_other_points_are_refused_with_their_cause(monkeypatch, points, cause):
    monkeypatch.setattr(distributions, "MAX_POINTS", 5)
    with pytest.raises(symcalib.InputError, match=cause):
        read(points)


def test_rounded_points_of_the_circle_are_accepted_with_one_note(caplog):
    angles = np.arange(100) / 15
    given = np.column_stack([np.cos(angles), np.sin(angles), np.ones(100)]).round(7)
    for (x1, x2, _, _), row in zip(read(given), given, strict=True):
        a, b = F(str(row[0])), F(str(row[1]))
        assert x1**2 + x2**2 <= 1 and max(abs(x1 - a), abs(x2 - b)) <= (1e-7 if a**2 + b**2 > 1 else 0)
    (note,) = caplog.messages
    assert "rounded point of the circle" in note


def test_the_command_takes_a_file_or_points(saved):
    def run(*words):
        return CliRunner().invoke(main, ["risks", "hinge", "--set", "gamma=0.1", "--format", "json", *words])

    file, typed = ["--points", str(saved(CLEAN))], ["--point", "0.5,-0.25,1", "--point", "-1/8,0,-1"]
    assert json.loads(run(*file).stdout) == json.loads(run(*typed).stdout)
    for words in ([], file + typed, file * 2):
        assert (outcome := run(*words)).exit_code == 2 and "either one --points" in outcome.stderr
