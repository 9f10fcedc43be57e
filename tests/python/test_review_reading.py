"""What `review` reads: the programs among a student's files, and the matrices in an output."""

import gzip
import html
import io
import random
import re
from pathlib import PurePosixPath

import pytest

import classroom
import repositories
from lenet_labs.grading import roster
from lenet_labs.reviewing import printed, repository
from lenet_labs.reviewing.source import Source

MAIN = "int main() { return 0; }\n"


@pytest.fixture
def read(tmp_path):
    def read_files(contents):
        student = roster.one_student(classroom.write_files(tmp_path / "sent", contents))
        return repository.read(student.uploads, tmp_path / "data", tmp_path / "shared")

    return read_files


def paths_of(sources):
    return [str(source.path) for source in sources]


def test_only_a_real_main_makes_a_program(read):
    found = read(
        {
            "a.cu": "int\nmain(int argc,\n char **argv) // here\n{}",
            "é b/B.CU": f"// é\n{MAIN}".encode("utf-16"),
            "comment.cu": f"/* {MAIN} */\n// {MAIN}",
            "string.cu": 'char quote = \'"\'; const char* text = "int main() {";',
            "declared.cu": "int main(); int domain() {}",
            "venv/lib/site-packages/numpy/check.c": MAIN,
            "a.out": b"\x7fELF" + MAIN.encode(),
        }
    )
    assert paths_of(found.programs) == ["a.cu", "é b/B.CU"]


def test_a_header_is_found_however_the_student_built(read):
    names = ('"near.h"', '"Far.H"', r'"..\lib\w.txt"', "<flagged.h>", "<time.h>", '"absent.h"')
    includes = "".join(f"#include {name}\n" for name in names)
    others = ["tp/near.h", "near.h", "include/far.h", "lib/w.txt", "tp/w.txt", "flagged.h"]
    contents = dict.fromkeys([*others, "tp/time.h", "tp/unused.h"], "")
    text = f'{includes}// #include "unused.h"\n{MAIN}'
    (program,) = read({**contents, "tp/main.cu": text}).programs
    expected = ["tp/main.cu", "tp/near.h", "include/far.h", "lib/w.txt", "flagged.h"]
    assert paths_of(program.sources) == expected
    assert program.texts[0].startswith('#include "../1/near.h"\n#include "../2/far.h"\n')


def test_helpers_are_the_nearest_files_that_define_what_is_missing(read):
    found = read(
        {
            "tp/main.cu": "void f(); void own() {} int main() { f(); own(); }",
            "tp/f.cu": "void g(); void f() { g(); }",
            "old/f.cu": "void f() {}",
            "tp/g.cpp": "void g() {}",
            "tp/own.cu": "void own() { if (1) {} }",
            "tp/other.cu": f"void f() {{}} {MAIN}",
        }
    )
    program = found.programs[0]
    helpers = [program.sources[number] for number in program.helpers]
    assert paths_of(helpers) == ["tp/f.cu", "tp/g.cpp", "old/f.cu"]


def test_a_notebook_gives_its_cuda_cells(read):
    cells = ["print(1)", "%%writefile k.h\nint k;", f'%%cu\n#include "k.h"\n{MAIN}']
    found = read({"tp.ipynb": repositories.notebook(*cells), "bad.ipynb": "{"})
    (program,) = found.programs
    assert paths_of(program.sources) == ["tp.ipynb/cell 3/cell.cu", "tp.ipynb/cell 2/k.h"]
    assert found.notes == ["bad.ipynb is not a notebook, or is damaged, so it was left out."]


def test_data_are_unpacked_and_links_are_not_followed(read, tmp_path):
    (tmp_path / "sent").mkdir()
    (tmp_path / "outside").write_text(MAIN)
    for name in ("link.cu", "link.txt"):
        (tmp_path / "sent" / name).symlink_to(tmp_path / "outside")
    found = read(
        {
            "a.cu": 'int main() { fopen("w", "r"); }',
            "w.gz": gzip.compress(b"1 2"),
            "cut.gz": gzip.compress(b"1 2")[:-9],
            "big.bin": "version https://git-lfs.github.com/spec/v1\n",
            "a.out": b"\x7fELF",
        }
    )
    assert paths_of(found.programs) == ["a.cu"]
    ((path, digest),) = found.data.digests.items()
    assert (str(path), (found.data.folder / digest).read_text()) == ("w", "1 2")
    named = {note.split()[0] for note in found.notes}
    assert named == {"link.cu", "link.txt", "cut.gz", "big.bin"}


@pytest.mark.parametrize(
    ("main", "reads", "counts", "count"),
    [
        ("int main(int argc, char** argv) { puts(argv[0]); }", False, False, 1),
        ("int main(int, char**) { int argv; }", False, False, 1),
        ("int main(int argc, char* argv[]) { atoi(argv[2]); }", True, False, 2),
        ("int main(int argc, char** argv) { if (argc != 4) return 1; f(argv); }", True, True, 3),
    ],
)
def test_the_use_of_arguments(main, reads, counts, count):
    source = Source(PurePosixPath("a.cu"), main)
    assert source.reads_arguments == reads
    assert source.counts_arguments == counts
    assert source.argument_count == count


def pieces(output):
    return printed.pieces(io.BytesIO(output))


def test_printed_matrices_become_tables():
    chance = random.Random(1)
    for _ in range(40):
        height, width = chance.randint(2, 12), chance.randint(2, 12)
        rows = [[f"{chance.uniform(-9, 9):.2f}" for _ in range(width)] for _ in range(height)]
        start, between, end = chance.choice([("", " ", " "), ("[", ", ", "],"), ("|", "\t", "\r")])
        lines = "".join(f"{start}{between.join(row)}{end}\n" for row in rows)
        before, matrix, after = pieces(f"Start\nMatrice é :\n{lines}End".encode("latin-1"))
        assert (before["html"], after["html"]) == ("Start", "End")
        assert matrix["table"]["caption"] == f"Matrice é ({height}×{width})"
        shown = [[cell["text"] for cell in row] for row in matrix["table"]["cells"]]
        assert shown == [row[:8] for row in rows[:8]]
        assert ("picture" in matrix) == (max(height, width) > 8)


def test_colours_are_kept_and_markup_is_not():
    (piece,) = pieces(b"\x1b[2J\x1b[48;2;1;2;3m<b>\x1b[0m&\n")
    assert piece["html"] == '<span style="background-color: #010203">&lt;b&gt;</span>&amp;'


def test_any_output_gives_only_text_and_colours():
    chance = random.Random(2)
    parts = [b"\x1b[", b"\x1b]8;;", b"m", b"38;5;", b"48;2;", b"999", b"\xc2\xb2", b"\xff\xfe"]
    parts += [b"<a>", b'"', b"\n", b"\r", b"\0", b" ", b"-nan inf\n", b"1 " * 9 + b"1e999 e\n"]
    for _ in range(200):
        for piece in pieces(b"".join(chance.choices(parts, k=40))):
            text = re.sub(r'<span style="[\w #:;-]+">|</span>', "", piece.get("html", ""))
            assert html.escape(html.unescape(text)) == text


def test_a_flood_keeps_its_start_and_its_end():
    (piece,) = pieces(b"first\n" + b"again\n" * 200_000 + b"last\n")
    lines = piece["html"].split("\n")
    assert (lines[0], lines[-1]) == ("first", "last")
    assert len(lines) < 400
