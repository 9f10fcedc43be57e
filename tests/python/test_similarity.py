"""The class page's list of similar work, and its ranking by speed."""

import re
from pathlib import Path

import pytest

import authors
import classroom
from lenet_labs import catalogue
from lenet_labs.grading import pages
from lenet_labs.grading.feedback import Feedback
from lenet_labs.grading.marking import Mark
from lenet_labs.grading.output import Output
from lenet_labs.grading.ranking import Ranking
from lenet_labs.grading.similarity import MAX_PARTNERS, Similarity
from lenet_labs.grading.statements import statements
from lenet_labs.grading.submission import Source
from lenet_labs.workspace import stubs

TILED = catalogue.find_exercise("matrix_mult_tiled")


def sources(files):
    return {Path(path).stem: Source(path, text) for path, text in files.items()}


def compare(students, folder):
    similarity = Similarity(authors.EXERCISES)
    for name, sent in students.items():
        similarity.add(name, f"students/{name}.html", sent)
    return similarity.finish(Output(folder))


def honest_class(size, seed=0):
    return {f"H{number}": sources(authors.honest(seed + number)) for number in range(size)}


def test_a_disguise_changes_the_text_and_no_statement():
    for seed in range(5):
        files = authors.honest(seed)
        for path, copy in authors.disguised(files, seed).items():
            assert statements(copy).keys() == statements(files[path]).keys()
            assert len(set(copy.split("\n")) & set(files[path].split("\n"))) < 6


def test_statements_ignore_braces_and_keep_their_lines():
    braced = statements("/* a;\n b; */ if (a < 4.0f)\n{\n  a = b\n + a; // c;\n}")
    assert braced == {"if ( $0 < 4 )": {2}, "$0 = $1 + $0": {4, 5}}
    assert (
        braced.keys()
        == statements("if (y<4) y=x+y;").keys()
        != statements("if (y<4) y=x+x;").keys()
    )


@pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=pytest.mark.full) for n in (50, 99))])
def test_copies_lead_the_list_in_a_class_of_thirty(tmp_path, seed):
    students = honest_class(27, seed)
    for number in range(3):
        students[f"<C{number}>"] = sources(authors.disguised(authors.honest(seed + number), number))
    found = compare(students, tmp_path)
    assert {pair.names for pair in found.pairs[:3]} == {(f"H{n}", f"<C{n}>") for n in range(3)}
    assert len(found.pairs) <= 5 and not found.with_solution
    page = (tmp_path / found.pairs[0].page).read_text()
    assert 'class="marked"' in page and "&lt;C" in page and "<C" not in page
    assert found.pairs[0].page in pages.render("similar.html", similar=found).decode()

    assert not compare(honest_class(3), tmp_path).pairs
    assert not list(tmp_path.glob("similar/*"))


def test_stubs_and_what_most_share_are_no_evidence(tmp_path):
    blank = {each.name: Source("", stubs.of(each)) for each in authors.EXERCISES}
    shown_in_class = sources(authors.honest(1))
    students = dict.fromkeys("AB", blank) | dict.fromkeys("CDEFG", shown_in_class) | {"H": {}}
    assert compare(students, tmp_path) == ([], [])
    assert compare({}, tmp_path) == ([], [])


def test_a_class_of_two_with_the_copy_hidden_in_a_header(tmp_path):
    original = sources(authors.honest(1))
    hidden = {
        name: Source("", '#include "mine.h"', ((f"{name}.h", source.text),))
        for name, source in original.items()
    }
    (pair,) = compare({"A": original, "B": hidden}, tmp_path).pairs
    assert len(pair.matches) == len(original)


@pytest.mark.full
def test_a_large_group_is_listed_without_all_its_pairs(tmp_path):
    group = dict.fromkeys("ABCDEFGH", sources(authors.honest(77)))
    pairs = [each.names for each in compare(honest_class(14) | group, tmp_path).pairs]
    inside = [names for names in pairs if set(names) <= set(group)]
    assert {name for names in inside for name in names} == set(group)
    assert len(inside) <= MAX_PARTNERS * len(group)


def test_the_solutions_are_seen_even_if_everyone_copies_them(tmp_path):
    published = classroom.solutions(authors.EXERCISES)
    students = {f"S{n}": sources(authors.disguised(published, n, edits=n % 2)) for n in range(5)}
    found = compare(students | honest_class(1), tmp_path)
    assert {pair.names[0] for pair in found.with_solution} == set(students)
    assert not found.pairs


def test_only_passing_answers_are_ranked_beside_the_solution_and_the_target():
    (target,), solution = TILED.timing.targets_ms, TILED.timing.solution_ms
    ranking = Ranking(authors.EXERCISES)
    results = {"slow": ("pass", 9), "wrong": ("fail", 1e-3), "unknown": ("pass", None)}
    results |= {"<b>": ("pass", target), "tie": ("pass", target), "fast": ("pass", solution / 2)}
    for name, (status, ms) in results.items():
        ranking.add(name, "page", [Mark(TILED, None, Feedback(status, "", estimated_ms=ms), 0, 1)])
    (table,) = ranking.tables()
    order = " ".join(f"{each.rank or ''}{each.name or each.kind}" for each in table.entries)
    assert order == "1fast solution 2<b> 2tie target 4slow"
    page = pages.render("ranking.html", ranking=[table]).decode()
    assert "&lt;b&gt;" in page and re.search(r"0\.50 ×", page)
