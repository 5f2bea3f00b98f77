"""The child process that runs `prolog/server.pl` through janus-swi."""

import json
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from ludolog.tasks import CancelToken
from ludolog.worker import Json, serve

_PROLOG = Path(__file__).with_name("prolog")


@cache
def _janus() -> Any:
    # Importing janus runs the user's init.pl and attaches their packs, unless it finds none.
    for variable in ("HOME", "XDG_CONFIG_HOME", "XDG_CONFIG_DIRS", "XDG_DATA_HOME", "XDG_DATA_DIRS"):
        os.environ[variable] = str(_PROLOG)
    import janus_swi

    janus_swi.query_once("use_module(File)", {"File": (_PROLOG / "server.pl").as_posix()})
    return janus_swi


def _handle(request: Json, emit: Callable[[Json], None], cancel: CancelToken) -> Json:
    result: Json = {}
    for line in _janus().apply("ludolog_server", "reply", json.dumps(request, ensure_ascii=False)):
        reply = json.loads(line, strict=False)
        if "event" in reply:
            emit(reply["event"])
        else:
            result = reply["result"]
    return result


if __name__ == "__main__":
    serve(_handle)
