"""Fetches a package's source into a short path.

Windows allows paths of 259 characters. pip unpacks below a folder of about 100, and llama-cpp-python's
source has paths of 190, all in a web page that the build does not use.
"""

import hashlib
import io
import subprocess
import tarfile
from pathlib import Path
from urllib.parse import urldefrag, urljoin

import httpx
from bs4 import BeautifulSoup
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name, parse_sdist_filename

from ludolog.errors import SetupError
from tools.set_up import PIP

LONGEST_PATH = 259


def fetch_source(requirement: str, folder: Path) -> Path:
    """Unpack the newest source that meets `requirement` straight into `folder`, and return that."""
    try:
        with httpx.Client(follow_redirects=True, timeout=120) as client:
            address, checksum = urldefrag(_newest_source(client, Requirement(requirement)))
            archive = client.get(address).raise_for_status().content
        if checksum.startswith("sha256=") and checksum != f"sha256={hashlib.sha256(archive).hexdigest()}":
            raise ValueError("it arrived damaged")
        _unpack(archive, folder.resolve())
    except (httpx.HTTPError, tarfile.TarError, OSError, ValueError) as error:
        raise SetupError(f"The source of {requirement} could not be fetched: {error}") from error
    return folder


def _index() -> str:
    """The one that pip is set to use."""
    listing = subprocess.run([*PIP, "config", "list"], capture_output=True, text=True, check=False).stdout
    settings = {
        key: value.strip("'") for key, _, value in (row.partition("=") for row in listing.splitlines())
    }
    keys = (f"{section}.index-url" for section in (":env:", "install", "global"))
    return next((settings[key] for key in keys if key in settings), "https://pypi.org/simple").rstrip("/")


def _newest_source(client: httpx.Client, requirement: Requirement) -> str:
    page = client.get(f"{_index()}/{canonicalize_name(requirement.name)}/", headers={"Accept": "text/html"})
    links = {
        parse_sdist_filename(name)[1]: urljoin(str(page.url), str(link["href"]))
        for link in BeautifulSoup(page.raise_for_status().text, "html.parser").find_all("a")
        if (name := link.get_text().strip()).endswith(".tar.gz") and not link.has_attr("data-yanked")
    }
    if versions := list(requirement.specifier.filter(links)):
        return links[max(versions)]
    raise ValueError("the package index has no such version")


def _unpack(archive: bytes, folder: Path) -> None:
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        for member in tar:
            target = (folder / member.name.partition("/")[2]).resolve()
            content = tar.extractfile(member) if member.isfile() else None
            # A folder's path must leave room for a name of twelve characters.
            fits = max(len(str(target)), len(str(target.parent)) + 12) <= LONGEST_PATH
            if content and fits and target.is_relative_to(folder):
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(content.read())
