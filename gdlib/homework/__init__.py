"""Homework for nbgrader. The names here are the ones that a homework notebook calls."""

from gdlib.homework.marking import begin, mark, progress, unseal

__all__ = ["begin", "mark", "progress", "unseal"]
