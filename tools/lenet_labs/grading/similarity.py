"""Finds near-identical work, for a person to judge.

Two answers are compared by their statements. A statement weighs more the fewer answers have it: its
weight is log2(answers / answers that have it), in bits. The stub's statements, and those that most
answers have, weigh nothing. Where two answers are alike, a rare line that is the same to the
letter, with its names and its comment, adds its own weight.
"""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from lenet_labs import files
from lenet_labs.catalogue import Exercise
from lenet_labs.grading import pages
from lenet_labs.grading.output import Output
from lenet_labs.grading.statements import MAX_CHARACTERS, statements
from lenet_labs.grading.submission import Source
from lenet_labs.workspace import stubs

ALIKE = 0.6  # the share of two answers' weight that they must have in common
LONG = 15  # statements; so many are seldom all the same by chance
SMALL_GROUP = 3  # so many answers are never "most", even in a class of four
BITS_PER_DOUBLING = 3.5  # of the number of pairs: chance brings closer matches in a larger class
ABOVE_USUAL = 2  # times the weight that chance gives in this class
MAX_PARTNERS = 3  # for each student, so that one large group does not fill the list

# The solution is compared without weights, or else a whole class could copy it unseen.
ALIKE_TO_SOLUTION = 0.85
SHORTEST_SOLUTION = 8  # statements; a shorter one has too few ways to be written
SOLUTION_STATEMENTS = 15  # in all of a student's answers that are alike to it


class Author(NamedTuple):
    name: str
    page: str


class Answer(NamedTuple):
    text: str
    statements: frozenset[str]  # without the stub's

    @property
    def typed_lines(self) -> set[str]:
        return {"".join(line.split()) for line in self.text.split("\n")}


class Match(NamedTuple):
    exercise: str
    share: float
    answers: tuple[Answer, Answer]
    evidence: dict[str, float]  # the weight of each statement or line that they have in common

    @property
    def sides(self) -> list[list[pages.Line]]:
        """Each answer's lines, with those of the statements in common marked."""
        sides = []
        for answer in self.answers:
            lines = statements(answer.text)
            marked = {line for each in self.evidence for line in lines.get(each, ())}
            sides.append(pages.lines_of(answer.text, marked=marked))
        return sides


@dataclass
class Pair:
    authors: tuple[Author, Author]
    matches: list[Match]
    page: str = ""

    @property
    def names(self) -> tuple[str, str]:
        return self.authors[0].name, self.authors[1].name

    @cached_property
    def weight(self) -> float:
        """A habit that shows in several exercises counts once, and a loose match counts less."""
        best: dict[str, float] = {}
        for match in self.matches:
            for each, weight in match.evidence.items():
                best[each] = max(best.get(each, 0), weight * match.share**2)
        return sum(best.values())


class Findings(NamedTuple):
    pairs: list[Pair]  # the most alike first
    with_solution: list[Pair]  # whose second author is SOLUTION


SOLUTION = Author("the course's solution", "")


def _alike(sets: Sequence[Set[str]], weights: dict[str, float]) -> Iterator[tuple[int, int, float]]:
    """The numbers of each two sets that are alike, and their share: one product of matrices."""
    column = {member: number for number, member in enumerate(weights)}
    cells = [(row, column[member]) for row, members in enumerate(sets) for member in members]
    shape = len(sets), len(column)
    has = sparse.csr_matrix((np.ones(len(cells)), np.transpose(cells)), shape=shape)
    common = has.multiply(list(weights.values())) @ has.T
    own, pairs = common.diagonal(), sparse.triu(common, k=1)
    shares = 2 * pairs.data / (own[pairs.row] + own[pairs.col])
    kept = shares >= ALIKE
    return zip(*(each[kept].tolist() for each in (pairs.row, pairs.col, shares)), strict=True)


@dataclass
class _Pile:
    """The answers to one exercise."""

    exercise: str
    stub: Answer
    solution: Answer  # with no statements, in a copy of the course that has no solutions
    answers: dict[int, Answer] = field(default_factory=dict)  # by the author's number

    @classmethod
    def empty(cls, exercise: Exercise) -> "_Pile":
        text = files.read_text(exercise.path)
        stub = stubs.of(exercise) if stubs.solution_blocks(text) else text
        given = frozenset(statements(stub))
        return cls(
            exercise.name, Answer(stub, given), Answer(text, frozenset(statements(text)) - given)
        )

    def add(self, author: int, text: str) -> None:
        if own := frozenset(statements(text)) - self.stub.statements:
            self.answers[author] = Answer(text[:MAX_CHARACTERS], own)

    def solution_match(self, author: int) -> Match | None:
        if not (answer := self.answers.get(author)):
            return None
        common = answer.statements & self.solution.statements
        share = 2 * len(common) / (len(answer.statements) + len(self.solution.statements))
        match = Match(self.exercise, share, (answer, self.solution), dict.fromkeys(common, 1))
        return match if share >= ALIKE_TO_SOLUTION and len(common) >= SHORTEST_SOLUTION else None

    def _weights(self, sets: Iterable[Set[str]], most: float) -> dict[str, float]:
        """Of whatever is in no more than `most` of the answers' sets."""
        counts, versions = Counter[str](), Counter[str]()
        for members, copies in Counter(map(frozenset, sets)).items():
            counts.update(dict.fromkeys(members, copies))
            # A large group must not make its own work look usual.
            versions.update(
                dict.fromkeys(members, min(copies, 2) if len(members) >= LONG else copies)
            )
        size = max(len(self.answers), 2 * SMALL_GROUP)
        return {
            each: math.log2(size / versions[each])
            for each in sorted(counts)
            if counts[each] <= most
        }

    def matches(self) -> Iterator[tuple[tuple[int, int], Match]]:
        authors, answers = list(self.answers), list(self.answers.values())
        half = max(len(answers) / 2, SMALL_GROUP)
        weights = self._weights((answer.statements for answer in answers), half)
        if not weights:
            return
        unusual = [answer.statements & weights.keys() for answer in answers]
        given = self.stub.typed_lines
        typed = [answer.typed_lines - given for answer in answers]
        rare = self._weights(typed, SMALL_GROUP)
        typed = [lines & rare.keys() for lines in typed]
        for first, second, share in _alike(unusual, weights):
            evidence = {each: weights[each] for each in unusual[first] & unusual[second]}
            evidence |= {each: rare[each] for each in typed[first] & typed[second]}
            match = Match(self.exercise, share, (answers[first], answers[second]), evidence)
            yield (authors[first], authors[second]), match


class Similarity:
    def __init__(self, exercises: Sequence[Exercise]) -> None:
        self._piles = [_Pile.empty(exercise) for exercise in exercises]
        self._authors: list[Author] = []

    def add(self, name: str, page: str, sources: Mapping[str, Source]) -> None:
        """One student, or one group. A header counts once, with the first answer that has it."""
        seen: set[tuple[str, str]] = set()
        for pile in self._piles:
            if source := sources.get(pile.exercise):
                new = [each for each in source.headers if each not in seen]
                seen.update(new)
                headers = "".join(f"\n// {place}\n{text}" for place, text in new)
                pile.add(len(self._authors), source.text + headers)
        self._authors.append(Author(name, page))

    def _with_solution(self) -> list[Pair]:
        """Takes those answers out of their piles: that they are like each other is no news."""
        found = []
        for number, author in enumerate(self._authors):
            alike = [
                (pile, match) for pile in self._piles if (match := pile.solution_match(number))
            ]
            pair = Pair((author, SOLUTION), [match for _, match in alike])
            if pair.weight >= SOLUTION_STATEMENTS:
                found.append(pair)
                for pile, _ in alike:
                    del pile.answers[number]
        return sorted(found, key=lambda pair: -pair.weight)

    def _weight_needed(self, pairs: list[Pair]) -> float:
        """Each student's closest few may be copies, so the next one shows what chance gives."""
        weights: dict[Author, list[float]] = {author: [] for author in self._authors}
        for pair in pairs:
            for author in pair.authors:
                weights[author].append(pair.weight)
        by_chance = [max(each[MAX_PARTNERS:], default=0) for each in weights.values()]
        doublings = math.log2(math.comb(max(len(weights), 2 * SMALL_GROUP), 2))
        return max(BITS_PER_DOUBLING * doublings, ABOVE_USUAL * statistics.median(by_chance or [0]))

    def _pairs(self) -> list[Pair]:
        matches: defaultdict[tuple[int, int], list[Match]] = defaultdict(list)
        for pile in self._piles:
            for numbers, match in pile.matches():
                matches[numbers].append(match)
        pairs = [
            Pair((self._authors[first], self._authors[second]), matches[first, second])
            for first, second in sorted(matches)
        ]
        pairs.sort(key=lambda pair: -pair.weight)
        needed = self._weight_needed(pairs)
        listed, partners = [], Counter[Author]()
        for pair in pairs:
            if (
                pair.weight >= needed
                and min(map(partners.__getitem__, pair.authors)) < MAX_PARTNERS
            ):
                listed.append(pair)
                partners.update(pair.authors)
        return listed

    def finish(self, output: Output) -> Findings:
        """Writes a page for each pair. Only the class's page links to these."""
        with_solution = self._with_solution()
        findings = Findings(self._pairs(), with_solution)
        for number, pair in enumerate(findings.pairs + with_solution, start=1):
            pair.page = f"similar/{number}.html"
            output.write(pair.page, pages.render("pair.html", pair=pair))
        output.remove_others("similar/*.html")
        return findings
