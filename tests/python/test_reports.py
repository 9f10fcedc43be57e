"""Finding a student's report, and showing it."""

import io
import pickle
import random
import re
from pathlib import PurePosixPath
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest

from lenet_labs import catalogue, files, paths
from lenet_labs.grading import markdown, pages, reports
from lenet_labs.grading.feedback import Feedback, Remark
from lenet_labs.grading.marking import Mark
from lenet_labs.grading.submission import Source
from lenet_labs.grading.tree import File
from lenet_labs.workspace import contents

BLANK = files.read_text(paths.ROOT / contents.REPORT)
COURSE = {"REPORT.md": BLANK, "README.md": files.read_text(contents.TEMPLATE / "README.md")}
ESSAY = "The product is limited by arithmetic, and the sum by memory.\n" * 5


def find(sent, notes=None):
    def file(name, content):
        data = content.encode() if isinstance(content, str) else content
        return File(PurePosixPath(name).name, len(data), lambda: io.BytesIO(data))

    walked = [(PurePosixPath(name), file(name, content)) for name, content in sent.items()]
    found = reports.find(walked, pytest.fail if notes is None else notes.append)
    return pickle.loads(pickle.dumps(found))


def shown(text, pictures=()):
    return str(markdown.to_html(text, {PurePosixPath(name): name.encode() for name in pictures}))


@pytest.mark.parametrize(
    "name",
    ["Report (1).md", "REPORT.md.txt", "tp/readme.MD", "README", "Compte-Rendu.md", "Réponses.txt"],
)
def test_a_text_is_found_beside_the_courses_own(name):
    found = find(COURSE | {name: ESSAY, "notes.txt": "x", "CMakeLists.txt": "y"})
    assert (found.path, found.text, found.attachments) == (name, ESSAY, {})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_courses_own_files_are_no_report_however_they_are_saved(encoding):
    saved = {name: text.replace("\n", " \r\n").encode(encoding) for name, text in COURSE.items()}
    found = find(saved | {"handouts/01.pdf": "%PDF", "instructor/answers.md": ESSAY})
    assert not found and found.is_untouched
    found = find(saved | {"doc/TP n°2 <b>.PDF": "%PDF"})
    assert found and (found.text, found.attachments) == ("", {"TP_n_2_b.pdf": b"%PDF"})


def test_a_name_in_the_blank_report_hides_nothing():
    found = find({"REPORT.md": BLANK.replace("Name:", "Name: A"), "README.md": ESSAY})
    assert (found.path, list(found.attachments)) == ("README.md", ["REPORT.txt"])
    found = find({"README.md": ESSAY * 9, "REPORT.md": BLANK + ESSAY})
    assert (found.path, list(found.attachments)) == ("REPORT.md", ["README.txt"])


def test_attachments_keep_apart_and_within_the_limit(monkeypatch):
    monkeypatch.setattr(reports, "MAX_ATTACHED_BYTES", 10)
    notes = []
    found = find({"a/x.pdf": "1", "b/X.pdf": "2", "c/x.pdf": "1", "d/y.pdf": "3" * 9}, notes)
    assert found.attachments == {"x.pdf": b"1", "X_2.pdf": b"2"}
    assert "d/y.pdf is larger" in notes[0]


def test_pictures_of_each_kind_are_shown_and_other_html_is_text():
    text = (
        '<p align="center"><IMG width=300px onerror="f()" SRC="img/a b.gif" alt=\'"A"\'/></p>\n'
        "![](https://github.com/a/b/blob/main/b.webp?raw=true) "
        "<img src=c.svg> `<img src=c.svg>` <img src='//localhost/d.png'>"
    )
    found = find({"README.md": text, "img/a b.gif": "G", "b.webp": "W", "c.svg": "S"})
    page = found.html()
    assert re.findall(r'<img src="data:image/([\w+]+)', page) == ["gif", "webp", "svg+xml"]
    assert 'width="300"' in page and "&lt;p align" in page and "onerror" not in page
    assert "[picture not shown: //localhost/d.png]" in page
    assert found.html("![](c.svg)").count("<img") == 1


@pytest.mark.parametrize(
    "text", ["$2n^3$", "so $a_i * b_i * c \\le \\text{peak rate}$.", "$$\n\\frac{n}{6}\n$$"]
)
def test_maths_is_drawn(text):
    assert shown(text).count('class="formula') == 1 and "$" not in shown(text)


@pytest.mark.parametrize(
    "text",
    ["$5 and $6", "$n = 王$", "$\\nonsense{a*b*c}$", "$\\frac{1$", "$" + "{" * 40 + "}" * 40 + "$"],
)
def test_what_is_not_maths_stays_as_typed(text):
    assert shown(text) == f"<p>{text}</p>\n"


def test_random_text_makes_only_harmless_tags():
    parts = ["$", "$$", "<img ", "src=", "a.png", '"', ">", "<script>", "![", "](", ")", "\\", "{"]
    parts += ["}", "^", "_", " ", "\n", "`", "x", " onerror="]
    generator = random.Random(1)
    for _ in range(200):
        page = shown("".join(generator.choices(parts, k=20)), ["a.png"])
        for tag in ElementTree.fromstring(f"<p>{page}</p>").iter():
            assert re.fullmatch("p|img|code|pre|em|strong|a|br|blockquote", tag.tag)
            assert set(tag.attrib) <= {"src", "alt", "class", "style", "href"}
            assert tag.get("src", "data:").startswith("data:")


def test_a_page_shows_passing_source_its_time_and_each_header_once():
    header = (("mine.h", "#define LESS(a, b) a<b"),)
    passed = Feedback("pass", "", estimated_ms=0.25)
    remark = Remark(line=900, severity="error", message="here")
    failed = Feedback("fail", "", remarks=[remark])
    first, second = catalogue.exercises()[:2]
    marks = [
        Mark(first, Source("a.cu", "int passing;", header), passed, 1, 1),
        Mark(second, Source("b.cu", "int x;\n" * 2000, header), failed, 0, 1),
    ]
    page = pages.render("exercises.html", student=SimpleNamespace(marks=marks)).decode()
    assert "int passing;" in page and "about 0.25 ms" in page and page.count("a&lt;b") == 1
    assert page.count("int x;") == pages.MAX_LISTED_LINES + 5 and page.count("too long") == 2
