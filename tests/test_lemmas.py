"""Each lemma is written once. Run this file as a script to rewrite the manual's page from that source."""

import re
from pathlib import Path

from symcalib.report.lemmas import page
from symcalib.report.printers.markdown import markdown
from symcalib.theorems.index import STATEMENTS
from symcalib.theorems.lemmas import WRITTEN_LEMMAS

PAGE = Path(__file__).parent.parent / "docs" / "lemmas.md"


def current_page():
    return markdown(page(WRITTEN_LEMMAS)) + "\n"


def test_the_manuals_page_is_current():
    assert PAGE.read_text("utf-8") == current_page(), "run python tests/test_lemmas.py"


def test_the_page_has_every_word_of_every_lemma():
    words = " ".join(PAGE.read_text("utf-8").split())
    for lemma in WRITTEN_LEMMAS.values():
        for text in (lemma.statement, lemma.proof, lemma.remark):
            assert " ".join(text.split()) in words


def test_every_lemma_of_the_project_is_written_down():
    own = {each.id for each in STATEMENTS if re.fullmatch(r"lemma(-[a-z]+)+", each.id)}
    assert own == set(WRITTEN_LEMMAS)


def test_a_lemma_stands_after_those_that_it_uses_and_names_no_others():
    rests_on = {}
    for name, lemma in WRITTEN_LEMMAS.items():
        own = [used for used in lemma.uses if used in WRITTEN_LEMMAS]
        rests_on[name] = {*own, *(further for used in own for further in rests_on[used])}
        assert set(re.findall(r"lemma(?:-[a-z]+)+", lemma.statement + lemma.proof)) <= rests_on[name]


if __name__ == "__main__":
    PAGE.write_text(current_page(), "utf-8")
