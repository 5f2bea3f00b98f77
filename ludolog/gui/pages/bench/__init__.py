"""The Benchmark page: a set of stories, scored and reported."""

from ludolog.gui.pages.bench.page import BenchPage

__all__ = ["BenchPage"]
