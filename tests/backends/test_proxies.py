"""Downloads through a SOCKS proxy of our own."""

import os
import select
import socket
import socketserver
import threading

import pytest
from click.testing import CliRunner

from ludolog.backends.model_store.catalog import CATALOG
from ludolog.cli import cli
from tests.backends.gguf_files import write_gguf
from tests.backends.hub import serve_hub


class Socks5(socketserver.BaseRequestHandler):
    def handle(self):
        client = self.request
        client.recv(256)
        client.sendall(self.server.greeting)
        if not client.recv(256):
            return
        self.server.connections += 1
        with socket.create_connection(self.server.hub.server_address) as hub:
            client.sendall(b"\5\0\0\1" + bytes(6))
            while data := (source := select.select([client, hub], [], [])[0][0]).recv(2**16):
                (hub if source is client else client).sendall(data)


@pytest.fixture
def proxy(monkeypatch, tmp_path):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    files = {CATALOG["qwen3-4b"].file: write_gguf(tmp_path / "m.gguf").read_bytes()}
    with (
        serve_hub(monkeypatch, files) as hub,
        socketserver.ThreadingTCPServer(("127.0.0.1", 0), Socks5) as proxy,
    ):
        proxy.hub, proxy.greeting, proxy.connections, proxy.daemon_threads = hub, b"\5\0", 0, True
        threading.Thread(target=proxy.serve_forever, args=(0.02,), daemon=True).start()
        yield proxy
        proxy.shutdown()


def get(proxy, opening):
    address = f"{opening}127.0.0.1:{proxy.server_address[1]}"
    return CliRunner().invoke(
        cli, ["models", "get", "qwen3-4b"], env={"ALL_PROXY": address}, catch_exceptions=False
    )


@pytest.mark.parametrize("opening", ["socks5://", "socks5h://"])
def test_a_model_comes_through_a_socks_proxy(proxy, opening):
    assert (get(proxy, opening).exit_code, CATALOG["qwen3-4b"].installed, proxy.connections) == (0, True, 2)


@pytest.mark.parametrize("opening", ["socks://", "socks4://ann:secret@"])
def test_another_kind_of_proxy_is_named_without_its_password(proxy, opening):
    done = get(proxy, opening)
    assert (done.exit_code, "ALL_PROXY cannot be used" in done.stderr) == (3, True)
    assert "secret" not in done.stderr


def test_a_proxy_that_does_not_speak_socks_is_blamed(proxy):
    proxy.greeting = b"HTTP/1.1 400 Bad Request\r\n\r\n"
    done = get(proxy, "socks5://")
    assert (done.exit_code, "with the proxy in ALL_PROXY" in done.stderr) == (3, True)
