"""Checks one exercise's file: compiles it, and has its lab's judge run it."""

from lenet_labs.checking.result import Matrix, Mistake, Result
from lenet_labs.checking.toolchain import Toolchain, check_exercise, prepare

__all__ = ["Matrix", "Mistake", "Result", "Toolchain", "check_exercise", "prepare"]
