"""The pool, the picker, the Models page and the settings dialog."""

from contextlib import suppress
from dataclasses import replace

import psutil
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QInputDialog, QMessageBox

from ludolog import paths
from ludolog.backends import Message, Request
from ludolog.backends.hosted.model_table import lasting_model
from ludolog.backends.hosted.servers import PRESETS
from ludolog.backends.model_store.catalog import CATALOG
from ludolog.gui.model_picker import BackendPicker
from ludolog.gui.pages.models import ModelsPage, SettingsDialog
from ludolog.gui.pages.models.sampling_dialog import SamplingDialog
from ludolog.settings import LocalOptions, SavedBackend, load_settings
from tests.backends.gguf_files import write_gguf
from tests.backends.hub import serve_hub
from tests.loopback import Failure, Loopback

pytestmark = pytest.mark.usefixtures("other_applications")
PATIENT = {"timeout": 60_000}


@pytest.fixture
def page(context, qtbot):
    page = ModelsPage(context)
    qtbot.addWidget(page)
    page.show()
    qtbot.waitUntil(lambda: bool(page.table.models), **PATIENT)
    yield page
    page.shut_down()


@pytest.fixture
def no_warming(context, monkeypatch):
    monkeypatch.setattr(context.backends, "warm", context.backends.refresh)


def loaded_models():
    found = []
    for child in psutil.Process().children():
        with suppress(psutil.Error):
            found += [child.pid] if "ludolog.backends.llama.server" in child.cmdline() else []
    return found


def test_the_primary_picker_leads_until_another_is_set(context, qtbot, no_warming):
    pool = context.backends
    primary, other = BackendPicker(pool, primary=True), BackendPicker(pool, extras=[("exact", "Exact")])
    assert primary.currentText() == "qwen3-4b (download)"
    with qtbot.waitSignal(pool.choices_changed, **PATIENT):
        pool.refresh()
    primary.setCurrentIndex(primary.findData(lasting_model()))
    assert (pool.current, other.model_name(), load_settings().model) == (lasting_model(),) * 3
    other.setCurrentIndex(0)
    primary.activated.emit(primary.count() - 1)
    dialog = primary.findChild(QInputDialog)
    dialog.setTextValue(" ollama/qwen3 ")
    dialog.accept()
    assert (pool.current, primary.currentText(), other.model_name()) == (
        "ollama/qwen3",
        "ollama/qwen3",
        "exact",
    )


@pytest.mark.gguf
def test_one_model_is_kept_warm_and_none_outlives_the_window(context, qtbot, tiny_gguf, tmp_path):
    pool, before = context.backends, set(loaded_models())
    (tmp_path / "twin.gguf").symlink_to(tiny_gguf)
    pool.select(str(tiny_gguf))
    qtbot.waitUntil(lambda: "loading" not in pool.status, **PATIENT)
    (warm,) = set(loaded_models()) - before
    request = Request((Message("user", "Count to ten."),), max_tokens=3)
    backend = pool.open()
    backend.complete(request)
    backend.close()
    assert (pool.status.endswith("tokens/s"), set(loaded_models()) - before) == (True, {warm})
    pool.open(str(tmp_path / "twin.gguf")).complete(request)
    assert len(set(loaded_models()) - before - {warm}) == len(set(loaded_models()) - before) == 1
    pool.shut_down()
    assert set(loaded_models()) <= before


def test_warming_never_downloads_and_tells_of_a_bad_file(context, qtbot, tmp_path):
    pool = context.backends
    pool.warm()
    assert (pool.status, paths.models_dir().exists()) == ("qwen3-4b, not downloaded", False)
    (tmp_path / "text.gguf").write_text("hello")
    with qtbot.waitSignal(pool.noticed, **PATIENT):
        pool.select(str(tmp_path / "text.gguf"))
    assert pool.status == "text.gguf, not available"
    write_gguf(CATALOG["smollm2-135m"].path).write_bytes(b"GGUF")
    pool.reload()
    with qtbot.waitSignal(pool.noticed, check_params_cb=lambda message: "cut off" in message, **PATIENT):
        pool.select("smollm2-135m")
    assert not (paths.models_dir() / ".downloads").exists()


def test_a_download_can_be_paused_resumed_and_removed(
    page, context, qtbot, monkeypatch, tmp_path, no_warming
):
    offer = CATALOG["qwen3-4b"]
    with serve_hub(monkeypatch, {offer.file: write_gguf(tmp_path / "m").read_bytes() + bytes(90_000)}) as hub:
        hub.limits, hub.stall = [30_000], True
        page.download_button.click()
        qtbot.waitUntil(lambda: page.progress.value() > 0, **PATIENT)
        page.stop_button.click()
        qtbot.waitUntil(lambda: "Paused" in page.banner.message.text(), **PATIENT)
        page.download_button.click()
        qtbot.waitUntil(lambda: page.table.selected().installed, **PATIENT)
    assert (hub.starts[1] > 0, context.backends.needs_download()) == (True, False)
    assert page.table.currentItem().text(0) == "qwen3-4b  (in use)"
    page.remove_button.click()
    page.findChild(QMessageBox).button(QMessageBox.StandardButton.Yes).click()
    qtbot.waitUntil(lambda: not page.table.selected().installed, **PATIENT)
    assert (offer.installed, context.backends.needs_download()) == (False, True)


def test_an_added_folder_can_be_used_from_the_keyboard(page, context, qtbot, tmp_path, no_warming):
    page.add(tmp_path)
    qtbot.waitUntil(lambda: "no usable" in page.banner.message.text(), **PATIENT)
    write_gguf(tmp_path / "deep" / "a&b.gguf")
    page.add(tmp_path)
    qtbot.waitUntil(lambda: page.table.selected().name == "a&b", **PATIENT)
    assert [page.table.currentItem().text(column) for column in (2, 4, 5, 7)] == [
        "Added",
        "Q4_K_M",
        "2,048",
        "Fits",
    ]
    qtbot.keyClick(page.table, Qt.Key.Key_Return)
    assert context.backends.current == "a&b"


def fill(qtbot, dialog, **texts):
    for name, text in texts.items():
        dialog.servers.fields[name].selectAll()
        qtbot.keyClicks(dialog.servers.fields[name], text)


def save(qtbot, dialog):
    with qtbot.waitSignal(dialog.accepted, **PATIENT):
        dialog.save()


def test_settings_go_to_the_file_and_keys_to_the_keyring(context, qtbot, keyring_in_memory, home, no_warming):
    dialog = SettingsDialog(context)
    dialog.keys.fields["openai"].setText("first-secret\n")
    dialog.local.gpu_layers.setValue(0)
    dialog.servers.add_button.click()
    fill(qtbot, dialog, name="lab", model="big", address="localhost", key="second-secret")
    dialog.save()
    assert "must look like" in dialog.banner.message.text()
    fill(qtbot, dialog, address="http://localhost:8080/v1/")
    save(qtbot, dialog)
    assert load_settings().backends == (SavedBackend("lab", "big", "http://localhost:8080/v1"),)
    assert load_settings().local == LocalOptions(gpu_layers=0)
    assert "lab" in [choice.name for choice in context.backends.choices]
    assert b"secret" not in b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    dialog = SettingsDialog(context)
    qtbot.waitUntil(dialog.keys.forget_buttons["openai"].isEnabled, **PATIENT)
    dialog.keys.forget_buttons["openai"].click()
    fill(qtbot, dialog, name="office")
    save(qtbot, dialog)
    assert keyring_in_memory == {"backend:office": "second-secret"}


def test_with_no_keyring_the_dialog_says_so_and_keeps_what_was_typed(context, qtbot):
    dialog = SettingsDialog(context)
    dialog.keys.fields["groq"].setText("a-secret")
    dialog.save()
    qtbot.waitUntil(lambda: "GROQ_API_KEY" in dialog.banner.message.text(), **PATIENT)
    assert dialog.keys.fields["groq"].text() == "a-secret"
    dialog.reject()


def test_a_server_is_added_from_a_preset_tested_set_and_used(page, context, qtbot, monkeypatch, no_warming):
    with Loopback(["Ready.", Failure(401)], models=["org/big", "small"]) as server:
        monkeypatch.setitem(PRESETS, "vllm", replace(PRESETS["vllm"], address=server.url))
        page.add_server_button.click()
        dialog = page.findChild(SettingsDialog)
        tab = dialog.servers
        tab.preset.setCurrentText("vLLM")
        tab.preset.activated.emit(tab.preset.currentIndex())
        qtbot.waitUntil(lambda: tab.served.count() == 2, **PATIENT)
        tab.served.setCurrentRow(1)
        tab.served.setCurrentRow(0)
        save(qtbot, dialog)
        saved = SavedBackend("big", "hosted_vllm/org/big", server.url)
        qtbot.waitUntil(lambda: saved in page.backends.backends, **PATIENT)
        page.backends.setCurrentItem(page.backends.topLevelItem(page.backends.backends.index(saved)))
        assert not page.table.selectedItems()
        page.sampling_button.click()
        sampling = page.findChild(SamplingDialog)
        sampling.temperature.setValue(0.3)
        sampling.save()
        qtbot.waitUntil(lambda: page.backends.currentItem().text(3) == "temperature 0.3", **PATIENT)
        for words in ("big works", "wants a key"):
            qtbot.waitUntil(page.test_button.isEnabled, **PATIENT)
            page.test_button.click()
            qtbot.waitUntil(lambda words=words: words in page.banner.message.text(), **PATIENT)
    assert server.requests[0]["temperature"] == 0.3
    page.use_button.click()
    assert (context.backends.current, page.backends.currentItem().text(0)) == ("big", "big  (in use)")
    dialog = SettingsDialog(context)
    fill(qtbot, dialog, name="office")
    save(qtbot, dialog)
    assert list(load_settings().sampling) == ["office"]
