"""The guided method: a model only reads the story, and code writes the Prolog."""

from ludolog.formalize.guided.draft import Draft, Source
from ludolog.formalize.guided.method import formalize_guided
from ludolog.formalize.guided.writing import emit

__all__ = ["Draft", "Source", "emit", "formalize_guided"]
