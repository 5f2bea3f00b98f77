"""Text to tokens and back."""

import ctypes
import re
from functools import lru_cache
from typing import Any

import llama_cpp as native

_ESCAPE = "\ufdd0"  # a noncharacter, put inside special-token text so that it stays text


class Vocabulary:
    def __init__(self, model: Any) -> None:
        self.pointer = native.llama_model_get_vocab(model)
        self.size: int = native.llama_vocab_n_tokens(self.pointer)
        self.bos: int = native.llama_vocab_bos(self.pointer)
        self.eos: int = native.llama_vocab_eos(self.pointer)
        special = native.LLAMA_TOKEN_ATTR_CONTROL | native.LLAMA_TOKEN_ATTR_UNKNOWN
        self._special = {
            self.spelling(token): token for token in range(self.size) if self._attributes(token) & special
        }
        longest_first = sorted(filter(None, self._special), key=len, reverse=True)
        pattern = "|".join(map(re.escape, longest_first)) or "(?!)"
        self._splitter = re.compile(f"({pattern})")
        self._first_letters = re.compile(f"(?={pattern}).", re.DOTALL)
        # Prompts differ in their last message only, so the rest is looked up.
        self.tokenize_plain = lru_cache(maxsize=512)(self._tokenize_plain)

    def spelling(self, token: int) -> str:
        if token < 0:
            return ""
        return str(native.llama_vocab_get_text(self.pointer, token), "utf-8", "replace")

    def escape(self, text: str) -> str:
        return self._first_letters.sub(lambda letter: letter[0] + _ESCAPE, text)

    def tokenize(self, prompt: str) -> list[int]:
        tokens: list[int] = []
        for index, part in enumerate(self._splitter.split(prompt)):
            if index % 2:
                tokens.append(self._special[part])
                continue
            eats_space = tokens and self._attributes(tokens[-1]) & native.LLAMA_TOKEN_ATTR_RSTRIP
            tokens += self.tokenize_plain(part.lstrip() if eats_space else part)
        if native.llama_vocab_get_add_bos(self.pointer) and tokens[:1] != [self.bos]:
            tokens.insert(0, self.bos)
        return tokens

    def piece(self, token: int) -> bytes:
        buffer = ctypes.create_string_buffer(1024)
        length = native.llama_token_to_piece(self.pointer, token, buffer, len(buffer), 0, False)
        return buffer.raw[: max(length, 0)]

    def ends_reply(self, token: int) -> bool:
        return bool(native.llama_vocab_is_eog(self.pointer, token))

    def _attributes(self, token: int) -> int:
        return int(native.llama_vocab_get_attr(self.pointer, token))

    def _tokenize_plain(self, text: str) -> tuple[int, ...]:
        data = text.replace(_ESCAPE, "").encode("utf-8", "replace")
        buffer = (native.llama_token * (3 * len(data) + 8))()
        count = native.llama_tokenize(self.pointer, data, len(data), buffer, len(buffer), False, False)
        return tuple(buffer[:count])
