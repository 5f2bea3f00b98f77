"""GGUF models through llama.cpp. `backend` is the parent's side; the rest runs in the worker."""
