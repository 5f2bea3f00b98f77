"""Text editors that speak in the library's spans: one for prose and one for Prolog."""

from ludolog.gui.code_editor.find import FindBar
from ludolog.gui.code_editor.prolog import PrologEditor
from ludolog.gui.code_editor.text import TextEditor

__all__ = ["FindBar", "PrologEditor", "TextEditor"]
