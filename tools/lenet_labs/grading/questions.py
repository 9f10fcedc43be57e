"""The report's questions, their model answers, and each answer within a student's report."""

import difflib
import functools
import re
from collections import Counter
from typing import NamedTuple

from lenet_labs import files, paths

POINTS = 2.0  # of each question
PLACEHOLDER = "*Your answer.*"

_NAME = r"Q(?:uestion)? ?(?P<lab>\d{1,2})\.(?P<number>\d{1,2})\b"
_STRESSED = re.compile(
    rf"^ {{0,3}}(#{{1,6}} *[*_]{{0,2}}|\*\*|__){_NAME}", re.MULTILINE | re.IGNORECASE
)
_PLAIN = re.compile(rf"^[-* ]{{0,4}}{_NAME}", re.MULTILINE | re.IGNORECASE)
_NEXT_LAB = re.compile(r"^#{1,2} Lab \d.*\s*\Z", re.MULTILINE)
_MENTION = re.compile(
    r"(^[-#*_ ]{0,9}|\bQ(?:uestion)? ?)(\d{1,2}\.\d{1,2})\b", re.MULTILINE | re.IGNORECASE
)
_REWORDED = 0.7  # the likeness of a question to its wording in an earlier release


class Question(NamedTuple):
    name: str  # Q1.2
    title: str
    text: str  # in Markdown, with the name and the title
    model_answer: str

    @property
    def lab(self) -> str:
        return self.name[1:].partition(".")[0]


def _sections(markdown: str) -> dict[str, str]:
    """Each runs from a question's name, at the start of a line, to the next question's."""
    starts: dict[str, int] = {}
    for found in (*_STRESSED.finditer(markdown), *_PLAIN.finditer(markdown)):
        starts.setdefault(f"Q{found['lab']}.{found['number']}", found.start())
    names = sorted(starts, key=starts.__getitem__)
    ends = [*(starts[name] for name in names[1:]), len(markdown)]
    return {
        name: _NEXT_LAB.sub("", markdown[starts[name] : end]).strip()
        for name, end in zip(names, ends, strict=False)
    }


@functools.cache
def of_the_course() -> dict[str, Question]:
    answers = paths.ROOT / "instructor" / "answers.md"  # a workspace has none
    models = _sections(files.read_text(answers)) if answers.exists() else {}
    questions = {}
    for name, section in _sections(files.read_text(paths.ROOT / "handouts" / "REPORT.md")).items():
        text = section.replace(PLACEHOLDER, "").strip()
        title = text.split("**")[1].removeprefix(name).strip(" .")
        questions[name] = Question(name, title, text, models.get(name, "").partition("\n")[2])
    return questions


def _without_question(section: str, question: Question) -> str:
    asked = question.text.split()
    if found := re.match(r"\s+".join(map(re.escape, asked)), section):
        return section[found.end() :]
    first, _, rest = section.partition("\n\n")
    words = first.split()[: 2 * len(asked)]
    if rest and difflib.SequenceMatcher(None, asked, words).ratio() > _REWORDED:
        return rest
    label = rf"[-#*_ ]*{_NAME}[.:) ]*({re.escape(question.title)}\.?)?[*_]*"
    return re.sub(label, "", section, count=1, flags=re.IGNORECASE)


def answers_in(report: str) -> dict[str, str]:
    """What stands under each question. It is empty only where the question is surely unanswered."""
    questions, answers = of_the_course(), {}
    mentions = Counter(f"Q{found[2]}" for found in _MENTION.finditer(report))
    for name, section in _sections(report).items():
        if name in questions:
            text = _without_question(section, questions[name]).replace(PLACEHOLDER, "").strip()
            if text or mentions[name] == 1:
                answers[name] = text
    return answers
