"""Language models behind one call: hosted ones through litellm, GGUF files through llama.cpp.

backend = open_backend("smollm2-1.7b")
reply = backend.complete(Request((Message("user", "Name a game."),)))
backend.close()
"""

from ludolog.backends.opening import BackendChoice, available_backends, default_model, open_backend
from ludolog.backends.protocol import (
    Backend,
    Choices,
    Grammar,
    JsonSchema,
    Message,
    Reply,
    Request,
    Usage,
    is_self_hosted,
)

__all__ = [
    "Backend",
    "BackendChoice",
    "Choices",
    "Grammar",
    "JsonSchema",
    "Message",
    "Reply",
    "Request",
    "Usage",
    "available_backends",
    "default_model",
    "is_self_hosted",
    "open_backend",
]
