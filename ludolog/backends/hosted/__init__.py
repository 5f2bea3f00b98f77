"""Hosted models and OpenAI-style servers, through litellm. Only `client` imports it, and on first use."""
