"""./lab review, from a class's files to its pages."""

import html
import re
from collections import Counter

import pytest

import classroom
import repositories
from repositories import HEADERS, product


def sections(folder, student):
    """The text of each program's part of a page, by the program's path."""
    page = (folder / "students" / f"{student}.html").read_text()
    found = re.findall(r'<section class="program".*?<h2>(.*?) <span(.*?)</section>', page, re.S)
    return {html.unescape(path): plain(f"<span{rest}") for path, rest in found}


def plain(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())


@pytest.fixture
def review(lab, tmp_path):
    def review_class(students, *options, status=0):
        classroom.as_folder(tmp_path / "class", students)
        return lab("review", tmp_path / "class", "-o", tmp_path / "out", *options, status=status)

    return review_class


def test_a_student_gets_findings_matrices_estimates_and_the_report(review, tmp_path):
    text = product("int n = atoi(argv[1]);", guard="", given='#include "matrix.h"')
    sent = {
        "Partie é/main.cu": f"// é <b>\n{text}".encode("latin-1"),
        "lib/matrix.h": repositories.DECLARATIONS,
        "lib/matrix.cpp": HEADERS + repositories.HOST_FUNCTIONS,
        "README.md": "# Our lab\n",
        "rapport.pdf": b"%PDF-1.4",
    }
    options = ("--no-sandbox", "--arguments", "main.cu", "5")
    assert "2 students, 1 different program" in review({"A": sent, "B": sent}, *options).stderr
    out = tmp_path / "out"
    shown = sections(out, "A")["Partie é/main.cu"]
    assert shown.startswith("has errors It was given the arguments 5 ")
    assert "Mout[row * n + col] = sum; ↑ error:" in shown
    for part in ("Product on the GPU (5×5)", "cudaMatrixMult<<<1, 16x16>>>", "// é <b>"):
        assert part in shown
    assert "lib/matrix.cpp" in shown
    assert "Our lab" in (out / "students" / "A.html").read_text()
    assert (out / "students" / "A" / "rapport.pdf").read_bytes() == b"%PDF-1.4"
    assert "2 out-of-bounds" in plain((out / "index.html").read_text())

    (tmp_path / "class" / "B.zip").unlink()
    assert "Running" not in review({"A": sent}, *options).stderr
    assert [page.name for page in out.glob("students/*.html")] == ["A.html"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--data", "nowhere"], "there is no such folder"),
        (["--arguments", "other.cu", "1"], "no program's path ends in `other.cu`"),
        (["--arguments", "a.cu", "'1"], "no closing quotation"),
    ],
)
def test_a_bad_call_is_refused(review, tmp_path, options, message):
    done = review({"A": {"a.cu": "int main() {}"}}, "--no-sandbox", *options, status=2)
    assert message in done.stderr
    assert not (tmp_path / "out" / "index.html").exists()


@pytest.mark.full
def test_a_class_of_every_kind_of_program(lab, sandbox, tmp_path):
    repositories.write(tmp_path, 5)
    options = ("--data", tmp_path / "data", "--time-limit", 6)
    done = lab("review", tmp_path / "class", "-o", tmp_path / "out", *options)
    assert "5 students, 22 different programs" in done.stderr
    pages = [sections(tmp_path / "out", f"Pair_{number:02}") for number in range(5)]
    assert Counter(path.rpartition("/")[2] for page in pages for path in page)["hello.cu"] == 5
    shown = {
        path.rpartition("/")[2]: text for page in reversed(pages) for path, text in page.items()
    }
    expected = {
        "hello.cu": ["no error found", "ends without waiting"],
        "matrices.cu": ["no error found", "M1 (8×8)"],
        # Whether the checks get through 1,000 rows in the time depends on the processor.
        "temps.cu": [
            ("too large", "no error found"),
            "This long loop was cut short",
            "cudaMatrixMult<<<63x63",
        ],
        "huge.cu": ["too large"],
        "print MNIST.cu": ["no error found", "from the submission", "Feature map 5 (24×24)"],
        "lenet.cu": ["no error found", "from the data folder", "export/conv1.txt", "left out"],
        "lost.cu": ["needs a missing file", "It needs never_committed.txt"],
        "main.cu": ["needs arguments", "M1 (32×32)"],
        "usage.cu": ["needs arguments", "it was given 32 32"],
        "asks.cu": ["needs input", "M1 (4×4)"],
        "no guard.cu": ["has errors", "write past the end of `d_Mout`"],
        "small.cu": ["no error found", "couche/matrix.cpp"],
        "broken.cu": ["does not compile", "↑ error: expected"],
        "unlinked.cu": ["does not compile", "`MatrixInit(float*, int, long)` is used"],
        "endless.cu": ["has errors", "n = 8", "A loop never ends"],
        "flood.cu": ["has errors", "row 0", "A loop never ends"],
        "tp.cu": ["no error found", "M1 (8×8)"],
    }
    for name, (status, *parts) in expected.items():
        assert shown[name].startswith(status), shown[name][:500]
        assert [part for part in parts if part not in shown[name]] == [], name
    assert "old/matrix.cpp" not in shown["small.cu"]
    assert all(page.stat().st_size < 1 << 20 for page in (tmp_path / "out").rglob("*.html"))


@pytest.mark.full
def test_programs_are_built_as_their_students_could_have(review, sandbox, tmp_path):
    calls = f'{HEADERS}int seven();\nint main() {{ printf("got %d", seven()); }}'
    sent = {
        "c as cuda/main.cu": calls,
        "c as cuda/seven.c": "int seven() { return 7; }",
        "c/main.cu": calls.replace("int seven", 'extern "C" int seven'),
        "c/seven.c": "int seven() { int new = 8; return new; }",
        "broken/main.cu": calls.replace("seven", "nine"),
        "broken/nine.cu": "int nine() { return 9 }",
        "kernel.cpp": repositories.HELLO,
        "plain.c": f'{HEADERS}int main() {{ int* n = malloc(4); puts("in C"); return 3; }}',
        "asks.cu": product(repositories.ASKS),
        "throws.cu": "#include <string>\n"
        + product('printf("%d", argc); int n = std::stoi(argv[1]);'),
        "optional.cu": product("int n = argc > 1 ? atoi(argv[1]) : 3;"),
    }
    review({"A": sent}, "--input", "A/ask*", "6")
    shown = sections(tmp_path / "out", "A")
    assert "got 7" in shown["c as cuda/main.cu"]
    assert "got 8" in shown["c/main.cu"]
    assert shown["broken/main.cu"].startswith("does not compile nine.cu:1 expected")
    assert "cuda_hello<<<1, 1>>> kernel.cpp:8" in shown["kernel.cpp"]
    assert shown["plain.c"].startswith("reports a failure The program itself ended with status 3")
    assert shown["asks.cu"].startswith("no error found It was given the input 6")
    assert "M1 (6×6)" in shown["asks.cu"]
    assert shown["throws.cu"].startswith("needs arguments")
    assert shown["optional.cu"].startswith("no error found")


@pytest.mark.full
@pytest.mark.parametrize("options", [[], ["--no-sandbox"]])
def test_what_a_program_writes_stays_its_own(review, sandbox, tmp_path, options):
    def program(body):
        show = 'char s[99] = ""; fgets(s, 99, fopen(name, "r")); printf("read %s.", s);'
        return f"{HEADERS}void show(const char* name) {{ {show} }}\nint main() {{ {body} }}"

    add = '{{ FILE* f = fopen("{0}", "a"); fputs("+new", f); fclose(f); show("{0}"); }}'
    sent = {
        "1.cu": program(add.format("w.txt") + add.format("no/such/folder/out.txt")),
        "2.cu": program('show("w.txt"); show("/mine/b/v.txt");'),
        "w.txt": "old",
        "a/v.txt": "from a",
        "b/v.txt": "from b",
    }
    review({"A": sent}, "--jobs", 1, *options)
    shown = sections(tmp_path / "out", "A")
    assert "read old+new.read +new." in shown["1.cu"]
    assert "read old.read from b." in shown["2.cu"]
    assert (tmp_path / "class" / "A" / "w.txt").read_text() == "old"


@pytest.mark.full
def test_the_sandbox_hides_other_files(review, sandbox, tmp_path):
    private = tmp_path / "private.txt"
    private.write_text("the teacher's own")
    body = f'puts(fopen("{private}", "r") ? "opened" : "refused");'
    review({"A": {"a.cu": f"{HEADERS}int main() {{ {body} }}"}})
    assert "What it printed refused" in sections(tmp_path / "out", "A")["a.cu"]


@pytest.mark.full
def test_a_stopped_program_keeps_its_findings_and_estimates(review, sandbox, tmp_path):
    endless = 'printf("Before\\n"); for (long i = 0; i < 1L << 50; i++) M1[i % 400] = rand();'
    text = product("int n = 20;", guard="if (row > n || col >= n) return;")
    review({"A": {"a.cu": text.replace('printf("Done\\n");', endless)}}, "--time-limit", 1)
    shown = sections(tmp_path / "out", "A")["a.cu"]
    assert shown.startswith("has errors The checked run was stopped after 1 s")
    for part in ("write past the end", "Before Estimated times", "cudaMatrixMult<<<2x2, 16x16>>>"):
        assert part in shown


@pytest.mark.full
def test_a_review_that_runs_out_of_time_goes_on_later(review, sandbox, tmp_path):
    students = {"A": {"a.cu": repositories.HELLO}}
    assert "Run the same command again" in review(students, "--minutes", 1e-6, status=2).stderr
    assert sections(tmp_path / "out", "A")["a.cu"].startswith("not run yet")
    review(students)
    assert sections(tmp_path / "out", "A")["a.cu"].startswith("no error found")
