"""The student's written report: the files that may be one, and the pictures that it shows."""

import html
import re
import unicodedata
from pathlib import PurePosixPath
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

NAME = "REPORT.md"
PICTURE_TYPES = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".svg": "image/svg+xml",  # inside an <img>, it can run and load nothing
}
TEXT_SUFFIXES = ("", ".md", ".markdown", ".txt")
DOCUMENT_SUFFIXES = (".pdf", ".docx", ".doc", ".odt", ".rtf", ".pages", ".pptx", ".odp")
COURSE_FOLDERS = {"handouts", "instructor"}
MAX_FORMATTED = 100_000  # characters, or cells of a table
MAX_PICTURES = 100

_CALLED_REPORT = re.compile(
    r"report|rapport|compte.?rendu|answers|reponses|write.?up|bericht|informe|relatorio|relazione"
    r"|报告|(?<![a-z])cr(?![a-z])"
)
# The address that GitHub shows for a file of a repository, up to the file's own path.
_ON_GITHUB = re.compile(r"^https://github\.com/[^/]+/[^/]+/(blob|raw)/[^/]+/")
_IMG = re.compile(r"<img\s[^<>]{1,2000}>", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""\s(\w+)\s*=\s*("[^"]*"|'[^']*'|[^\s>]+)""")


def _plain_name(path: PurePosixPath) -> str:
    letters = unicodedata.normalize("NFD", path.name.strip().lower())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def is_called_report(path: PurePosixPath) -> bool:
    return bool(_CALLED_REPORT.search(_plain_name(path)))


def _has_suffix(path: PurePosixPath, suffixes: tuple[str, ...]) -> bool:
    is_the_courses = path.parent.name.lower() in COURSE_FOLDERS
    is_lock_file = path.name.startswith("~$")  # Word's, while a document is open
    return PurePosixPath(_plain_name(path)).suffix in suffixes and not (
        is_the_courses or is_lock_file
    )


def is_text(path: PurePosixPath) -> bool:
    """Whether a file may be a report that a page can show."""
    is_named = _plain_name(path).startswith("readme") or (path.suffix and is_called_report(path))
    return bool(is_named) and _has_suffix(path, TEXT_SUFFIXES)


def is_document(path: PurePosixPath) -> bool:
    """Whether a file may be a report that a page can only link to."""
    named_only = (".ipynb", ".tex") if is_called_report(path) else ()
    return _has_suffix(path, DOCUMENT_SUFFIXES + named_only)


def _img_tag(state: StateInline, silent: bool) -> bool:
    """The parser's rule for <img>, of which only the file, the words and the width are kept."""
    tag = _IMG.match(state.src, state.pos, state.posMax)
    pairs = _ATTRIBUTE.findall(tag[0]) if tag else []
    given = {name.lower(): html.unescape(value.strip("\"'")) for name, value in pairs}
    if not tag or "src" not in given:
        return False
    state.pos = tag.end()
    if not silent:
        image = state.push("image", "img", 0)  # type: ignore[no-untyped-call, unused-ignore]
        image.attrs = {"src": given["src"], "alt": ""}
        image.children = [Token("text", "", 0, content=given.get("alt", ""))]
        if width := re.fullmatch(r"(\d{1,4}%?)(px)?", given.get("width", "")):
            image.attrs["width"] = width[1]
    return True


def parser() -> MarkdownIt:
    # HTML stays text. So do link references, by which a small report could make a huge page.
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table").disable("reference")
    markdown.inline.ruler.push("img_tag", _img_tag)
    return markdown


def parse(markdown: str, using: MarkdownIt) -> list[Token]:
    """A report that would be slow to lay out becomes one block of plain text."""
    lines = markdown.split("\n")
    table_cells = len(lines) * max(line.count("|") for line in lines)  # short rows are filled out
    if max(len(markdown), table_cells) > MAX_FORMATTED:
        return [Token("code_block", "code", 0, content=markdown)]
    return using.parse(markdown)


def picture_path(image: Token) -> PurePosixPath | None:
    """The file that an image names, if that is a picture in or under the report's folder."""
    link = unquote(str(image.attrGet("src")).removesuffix("?raw=true")).replace("\\", "/")
    link = _ON_GITHUB.sub("", link)
    path = PurePosixPath(link)
    is_inside = not path.is_absolute() and ".." not in path.parts and ":" not in link
    return path if is_inside and path.suffix.lower() in PICTURE_TYPES else None


def pictures(markdown: str) -> list[PurePosixPath]:
    tokens = (token for block in parse(markdown, parser()) for token in block.children or ())
    found = (picture_path(token) for token in tokens if token.type == "image")
    return sorted({path for path in found if path})[:MAX_PICTURES]
