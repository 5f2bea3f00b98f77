"""Choosing a model, on any page.

picker = BackendPicker(context.backends, primary=True)   # the window's own choice, kept warm
name = picker.model_name()                               # on the window's thread
backend = context.backends.open(name, cancel=cancel, on_event=listener)   # in a Job
"""

from ludolog.gui.model_picker.consent import with_downloads_agreed
from ludolog.gui.model_picker.picker import BackendPicker
from ludolog.gui.model_picker.pool import BackendPool

__all__ = ["BackendPicker", "BackendPool", "with_downloads_agreed"]
