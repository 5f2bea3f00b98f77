"""Changes a game as a sentence asks. The model only chooses among the edits; code changes the program."""

from ludolog.formalize.revise.method import RevisedProgram, revise

__all__ = ["RevisedProgram", "revise"]
