"""Names a running process in a way that a later one with the same id cannot pass for."""

import os
import re
import uuid

_TAG = re.compile(r"(\d{1,9})-(\d{1,12})-[0-9a-f]+")
_CLOCK_SLACK_SECONDS = 2


def new_owner_tag() -> str:
    """A file name that is unique, and says which process made it."""
    import psutil

    return f"{os.getpid()}-{int(psutil.Process().create_time())}-{uuid.uuid4().hex[:8]}"


def owner_is_running(tag: str) -> bool:
    import psutil

    match = _TAG.fullmatch(tag)
    if not match:
        return False
    try:
        process = psutil.Process(int(match[1]))
        same_start = abs(process.create_time() - int(match[2])) <= _CLOCK_SLACK_SECONDS
        return same_start and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False
