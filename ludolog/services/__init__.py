"""Each job once, for the command line, the window and the library to call.

A job has the module of its name: `load`, `check`, `solve`, `convert`, `formalize` and so on. None prints,
draws or starts a process of its own: each is given the solver, a cancel token and a listener.
"""
