import os

import psutil
import pytest

from ludolog.backends import hardware


@pytest.mark.parametrize(
    ("allowed", "quota", "threads"),
    [
        (16, "max 100000", 8),
        (3, "max 100000", 3),
        (1, "max 100000", 1),
        (16, "250000 100000", 2),
        (16, "50000 100000", 1),
    ],
)
def test_threads_keep_to_the_cores_that_may_be_used(tmp_path, monkeypatch, allowed, quota, threads):
    (tmp_path / "cpu.max").write_text(quota + "\n")
    monkeypatch.setattr(hardware, "_CONTAINER_QUOTA", tmp_path / "cpu.max")
    monkeypatch.setattr(os, "cpu_count", lambda: 16)
    monkeypatch.setattr(psutil, "cpu_count", lambda logical: 8)
    monkeypatch.setattr(psutil.Process, "cpu_affinity", lambda _: list(range(allowed)), raising=False)
    assert hardware.default_threads() == threads


@pytest.mark.parametrize(("limit", "fits"), [("max", "fits"), ("100000000", "too large")])
def test_a_model_must_fit_a_containers_memory(tmp_path, monkeypatch, limit, fits):
    (tmp_path / "memory.max").write_text(limit + "\n")
    monkeypatch.setattr(hardware, "_CONTAINER_MEMORY", tmp_path / "memory.max")
    assert hardware.fit(200_000_000, hardware.total_memory()) == fits
