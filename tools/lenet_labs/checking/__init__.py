"""Checks one exercise's file: compiles it, and has its lab's judge run it."""

from lenet_labs.checking.toolchain import Toolchain, check_exercise, prepare
from lenet_labs.checking.verdict import Matrix, Mistake, Verdict

__all__ = ["Matrix", "Mistake", "Toolchain", "Verdict", "check_exercise", "prepare"]
