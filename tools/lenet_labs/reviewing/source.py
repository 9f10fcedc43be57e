"""What can be told of a C or CUDA file from its text alone."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

COMPILED = (".cu", ".c", ".cpp", ".cc", ".cxx")
HEADERS = (".h", ".cuh", ".hpp", ".hh", ".hxx", ".inl", ".inc")

_COMMENT_OR_LITERAL = re.compile(
    r"""//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:\\.|[^"\\\n])*"?|(?<!\d)'(?:\\.|[^'\\\n]){1,4}'""", re.DOTALL
)
_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*(?P<name>"[^"\n]+"|<[^>\n]+>)', re.MULTILINE)
_DEFINITION = re.compile(r"\b(?P<name>[A-Za-z_]\w*)\s*\((?P<parameters>[^;{}]{0,999})\)[\s\w]*\{")
_MAIN = re.compile(r"\bmain\s*\((?P<parameters>[^;{}]{0,200})\)[\s\w]*\{")
_EXTERN_VARIABLE = re.compile(r"\bextern\b[^;(){}]{0,200}?(\w+)\s*[;\[]")
_CUDA = re.compile(r"\b(__global__|__device__|cuda[A-Z]\w+)\b|<<<")
_OPENS_FILES = re.compile(r"\b(f(re)?open(64|_s)?|open|opendir|[io]?fstream|filesystem|access)\b")
_CLOCKS = {"clock", "chrono", "clock_gettime", "gettimeofday", "cudaEventElapsedTime"}
_READS_INPUT = re.compile(r"\b(scanf|gets|stdin)\b|\bcin\s*(>>|,|\.\s*getline)")


@dataclass(frozen=True)
class Source:
    path: PurePosixPath  # within the submission
    text: str

    @cached_property
    def _without_comments(self) -> str:
        """Everything else stays at its place."""
        return _COMMENT_OR_LITERAL.sub(
            lambda found: re.sub(r"[^\n]", " ", found[0]) if found[0][0] == "/" else found[0],
            self.text,
        )

    @cached_property
    def code(self) -> str:
        """Without comments and strings."""
        return _COMMENT_OR_LITERAL.sub(" ", self.text)

    @cached_property
    def includes(self) -> list[re.Match[str]]:
        """The group `name` of each has its quotes or its angle brackets."""
        return list(_INCLUDE.finditer(self._without_comments))

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(re.findall(r"\b[A-Za-z_]\w*", self.code))

    @cached_property
    def functions(self) -> frozenset[str]:
        """Those that it defines, and keywords such as `if` that look the same."""
        return frozenset(found["name"] for found in _DEFINITION.finditer(self.code))

    @cached_property
    def extern_variables(self) -> frozenset[str]:
        return frozenset(_EXTERN_VARIABLE.findall(self.code))

    @cached_property
    def main(self) -> re.Match[str] | None:
        return _MAIN.search(self.code)

    @property
    def is_compiled(self) -> bool:
        return self.path.suffix.lower() in COMPILED

    @property
    def has_cuda(self) -> bool:
        return bool(_CUDA.search(self.code))

    @property
    def opens_files(self) -> bool:
        return bool(_OPENS_FILES.search(self.code))

    @property
    def reads_input(self) -> bool:
        return bool(_READS_INPUT.search(self.code))

    @property
    def reads_a_clock(self) -> bool:
        return not _CLOCKS.isdisjoint(self.words)

    def _uses_parameter(self, position: int) -> bool:
        parameters = self.main["parameters"].split(",") if self.main else []
        if not self.main or len(parameters) < 2:
            return False
        name = re.findall(r"\w+", parameters[position])[-1:]
        if name in ([], ["int"], ["char"]):
            return False
        return bool(re.search(rf"\b{name[0]}\b(?!\s*\[\s*0\s*\])", self.code[self.main.end() :]))

    @property
    def counts_arguments(self) -> bool:
        return self._uses_parameter(0)

    @property
    def reads_arguments(self) -> bool:
        return self._uses_parameter(1)

    @property
    def argument_count(self) -> int:
        """How many it seems to expect."""
        places = re.findall(r"\bargv\s*\[\s*(\d{1,2})\s*\]", self.code)
        totals = re.findall(r"\bargc\s*(?:[!=]=|<)\s*(\d{1,2})\b", self.code)
        return max([1, *map(int, places), *(int(total) - 1 for total in totals)])
