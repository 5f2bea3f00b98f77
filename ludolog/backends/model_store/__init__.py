"""The model library: the catalog, downloads, and the GGUF files already on this machine."""
