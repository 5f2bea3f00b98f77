"""Projects, autosave, the example gallery, and the way to and from other formats.

- `load_program(path)` gives the program in any game file; `open_project` and `save_project` give and take
  the whole `ProjectFile`.
- A window holds a `TrackedFile` for its file and an `Autosave` for what is not saved yet.
- `list_examples`, `load_example`, `blank_matrix` and `blank_tree` give projects to start from.
- `ludolog.files.export` makes Gambit files, pictures, tables and handouts.
- `ludolog.files.escaping` keeps text as text in CSV, Markdown, LaTeX and XML.
"""

from ludolog.files.autosave import Autosave, Unsaved
from ludolog.files.blank import blank_matrix, blank_tree
from ludolog.files.gallery import DEFAULT_EXAMPLE, WORKFLOW_GAMES, Example, list_examples, load_example
from ludolog.files.opening import OPEN_SUFFIXES, SAVE_SUFFIXES, load_program, open_project, save_project
from ludolog.files.project import PROJECT_SUFFIX, PayoffSource, ProjectFile, Provenance, SavedQuery
from ludolog.files.tracked import ChangedOnDisk, TrackedFile

__all__ = [
    "DEFAULT_EXAMPLE",
    "OPEN_SUFFIXES",
    "PROJECT_SUFFIX",
    "SAVE_SUFFIXES",
    "WORKFLOW_GAMES",
    "Autosave",
    "ChangedOnDisk",
    "Example",
    "PayoffSource",
    "ProjectFile",
    "Provenance",
    "SavedQuery",
    "TrackedFile",
    "Unsaved",
    "blank_matrix",
    "blank_tree",
    "list_examples",
    "load_example",
    "load_program",
    "open_project",
    "save_project",
]
