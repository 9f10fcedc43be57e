"""The handouts keep in step with the exercises, and build to pages that stand alone."""

import functools
import re
from html.parser import HTMLParser

import pytest

import figures
from lenet_labs import catalogue, paths, printing
from lenet_labs.errors import UserError

HANDOUTS = paths.ROOT / "handouts"
PAGES = sorted(HANDOUTS.glob("*.md"))
ANSWERS = paths.ROOT / "instructor" / "answers.md"


@functools.cache
def read(path):
    return path.read_text(encoding="utf-8")


def handout_of(exercise):
    return read(paths.ROOT / catalogue.lab_of(exercise).handout)


def sections(lab):
    """The title, in lower case, and the text of each section of a lab's handout."""
    _, *found = read(paths.ROOT / lab.handout).split("\n## ")
    return [(text.splitlines()[0].lower().removeprefix("bonus: "), text) for text in found]


def links(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", read(page), flags=re.DOTALL)
    return [address for address in re.findall(r"\]\(([^)]+)\)", prose) if "://" not in address]


def questions(text):
    return re.findall(r"^\*\*(Q\d\.\d+) (.*?)\n\n", text, re.DOTALL | re.MULTILINE)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data

    def values(self, attribute):
        return [attrs[attribute] for _, attrs in self.tags if attribute in attrs]


def rendered(tmp_path, text, encoding="utf-8"):
    (tmp_path / "page.md").write_bytes(text.encode(encoding))
    return Page(printing.render(tmp_path / "page.md", tmp_path / "out"))


@pytest.mark.parametrize("exercise", catalogue.exercises(), ids=lambda exercise: exercise.name)
def test_an_exercise_has_the_section_that_it_cites(exercise):
    lab = catalogue.lab_of(exercise)
    assert f'Handout {lab.number}, "{exercise.title}".' in read(exercise.path)

    (section,) = [text for title, text in sections(lab) if title == exercise.title.lower()]
    parts = ("](figures/", "**By hand.**", "**Task.**", "**Right when**")
    for part in (*parts, f"`{exercise.name}.cu`", f"./lab check {exercise.name}\n"):
        assert part in section


@pytest.mark.parametrize("lab", catalogue.labs(), ids=lambda lab: lab.name)
def test_the_tasks_come_in_the_order_of_the_exercises(lab):
    tasks = [title for title, text in sections(lab) if "**Task.**" in text]
    assert tasks == [exercise.title.lower() for exercise in lab.exercises]


@pytest.mark.parametrize("page", [*PAGES, ANSWERS], ids=lambda page: page.name)
def test_no_section_is_cited_by_a_number(page):
    assert re.findall(r"\b[Ss]ections?\s+\d+", read(page)) == []


@pytest.mark.parametrize("exercise", catalogue.exercises(), ids=lambda exercise: exercise.name)
def test_a_handout_gives_no_line_of_a_solution(exercise):
    blocks = re.findall(r"SOLUTION BEGIN(.*?)// SOLUTION END", read(exercise.path), re.DOTALL)
    statements = [line.partition("//")[0].strip() for line in "".join(blocks).splitlines()]
    assert blocks
    assert [line for line in statements if len(line) > 30 and line in handout_of(exercise)] == []


@pytest.mark.parametrize("page", [*PAGES, ANSWERS], ids=lambda page: page.name)
def test_every_link_and_figure_exists(page):
    for address in links(page):
        name, _, anchor = address.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), address
        if anchor:
            headings = re.findall(r"^#+ (.*)", read(target), re.MULTILINE)
            assert anchor in map(printing.anchor, headings), address


def test_the_diagrams_are_those_that_the_script_draws():
    shown = {address for page in PAGES for address in links(page)}
    for name, diagram in figures.diagrams().items():
        assert read(HANDOUTS / "figures" / f"{name}.svg") == diagram.document(), figures.__doc__
        assert f"figures/{name}.svg" in shown


def test_each_question_is_in_the_report_and_has_a_model_answer():
    asked = [q for lab in catalogue.labs() for q in questions(read(paths.ROOT / lab.handout))]
    assert asked
    assert questions(read(HANDOUTS / "REPORT.md")) == asked
    assert re.findall(r"^### (Q\S+)", read(ANSWERS), re.MULTILINE) == [name for name, _ in asked]


def test_the_set_up_page_quotes_the_first_program_as_it_is():
    quoted = re.findall(r"```cuda\n(.*?)\n```", read(HANDOUTS / "00_setup.md"), re.DOTALL)
    assert quoted
    for code in quoted:
        assert code in read(paths.ROOT / "examples" / "hello.cu")


def test_every_handout_builds_to_a_page_that_needs_no_other_file(lab, tmp_path):
    output = tmp_path / "my pages"
    lab("handouts", "-o", output)
    assert sorted(path.stem for path in output.iterdir()) == [page.stem for page in PAGES]
    for path in output.iterdir():
        page = Page(read(path))
        assert all(source.startswith("data:image/") for source in page.values("src"))
        assert "$$" not in page.text
        assert "\\bar" not in page.text
    assert "02_conv_subsampling.html" in Page(read(output / "01_matrix.html")).values("href")


def test_only_formulas_are_drawn(tmp_path):
    page = rendered(tmp_path, "$a_1 * b_2 * c$ costs $5 or $6, and `$x$` is code.\n\n$$x <\ny$$")
    assert page.values("alt") == ["a_1 * b_2 * c", "x < y"]
    assert "costs $5 or $6, and $x$ is code." in page.text


def test_a_link_finds_a_heading_by_the_name_that_github_gives_it(tmp_path):
    page = rendered(tmp_path, "## Bonus: Keras's `conv2d`\n\n[$x$ above](#bonus-kerass-conv2d)")
    assert page.values("id") == ["bonus-kerass-conv2d"]
    assert page.values("href") == ["#bonus-kerass-conv2d"]
    assert page.values("alt") == ["x"]


def test_a_table_is_laid_out(tmp_path):
    page = rendered(tmp_path, "| a | b |\n| --- | --- |\n| 1 | 2 |")
    assert [tag for tag, _ in page.tags if tag in ("th", "td")] == ["th", "th", "td", "td"]


@pytest.mark.parametrize(("language", "coloured"), [("cuda", True), ("nosuch", False), ("", False)])
def test_code_is_coloured_if_its_language_is_known(tmp_path, language, coloured):
    page = rendered(tmp_path, f"```{language}\nint i = a<b>c;\n```")
    assert any("color" in style for style in page.values("style")) == coloured
    assert "int i = a<b>c;" in page.text


def test_markup_stays_text(tmp_path):
    page = rendered(tmp_path, "# <b>Title</b>\n\n<script>alert(1)</script>\n\nk<<<grid, block>>>()")
    assert not {"script", "b"} & {tag for tag, _ in page.tags}
    assert "k<<<grid, block>>>()" in page.text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "latin-1", "utf-16"])
def test_a_page_saved_on_windows_builds_the_same(tmp_path, encoding):
    text = "# Café\n\n2 × 3\n\n```c\nint i;\n```\n"
    clean = rendered(tmp_path, text)
    assert rendered(tmp_path, text.replace("\n", "\r\n"), encoding).text == clean.text


@pytest.mark.parametrize(
    ("text", "cause"),
    [("![a](gone.png)", "the picture gone.png is missing"), (r"$\nosuch{x}$", "cannot draw")],
)
def test_a_broken_page_is_refused_by_name(tmp_path, text, cause):
    with pytest.raises(UserError, match=f"page.md: {cause}"):
        rendered(tmp_path, text)
