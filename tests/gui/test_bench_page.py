import pytest

from ludolog.evaluate.contenders import Contender
from ludolog.gui.pages.bench import BenchPage
from ludolog.gui.widgets.report_view import CaseList, ChartView, TableView
from ludolog.runs.trials import earlier_run_folders
from tests.evaluate.answering import STORIES, one_cell_wrong, right, scripted
from tests.helpers import ScriptedBackend

FIRST = STORIES["pd_burglars_years"]
WAIT = 60_000


@pytest.fixture
def model():
    return ScriptedBackend(
        scripted(lambda story: one_cell_wrong(story) if story is FIRST else right(story)), "m"
    )


@pytest.fixture
def page(qtbot, context, monkeypatch, model):
    monkeypatch.setattr(context.backends, "open", lambda name, **_: model)
    page = BenchPage(context)
    qtbot.addWidget(page)
    page.form.contenders.set_contenders([Contender("m")])
    page.form.limit.setValue(4)
    page.show()
    yield page
    page.shut_down()


def finish(qtbot, page):
    qtbot.waitUntil(lambda: not page.running and not page.view.building, timeout=WAIT)
    return page.view.report and page.view.report.data["results"][0]


def test_a_run_shows_its_report_and_a_failure_opens_at_the_wrong_cell(qtbot, page, context, tmp_path):
    page.run_bar.start_button.click()
    assert finish(qtbot, page)["correct"] == 3
    assert len(page.findChildren(ChartView)) == 2
    levels = page.findChildren(TableView)[0].model()
    assert levels.index(levels.rowCount() - 1, 1).data().startswith("3/4 = 75%")
    with qtbot.waitSignal(context.open_requested) as opened:
        page.findChild(CaseList).open_current()
    project, select = opened.args
    assert (project.story, project.title, tuple(select)) == (FIRST.text, FIRST.id, (0, 0))
    assert "-999" in project.program
    with qtbot.waitSignal(page.view.exported, timeout=WAIT):
        page.view.export(tmp_path / "r.md")
    assert "3/4 = 75%" in (tmp_path / "r.md").read_text("utf-8")


def test_a_capped_run_is_reopened_and_resumed(qtbot, page, model):
    page.form.max_calls.setValue(3)
    page.run_bar.start_button.click()
    assert finish(qtbot, page)["total"] == 3
    assert "cap of 3 calls" in page.banner.message.text()
    page.form.limit.setValue(0)
    page.open_run(earlier_run_folders("bench")[0])
    finish(qtbot, page)
    assert page.form.limit.value() == 4
    page.banner.buttons[0].click()
    assert (finish(qtbot, page)["total"], len(model.requests)) == (4, 4)


def test_stopping_shows_the_report_so_far(qtbot, page, model, monkeypatch):
    complete, waiting = model.complete, []

    def answer_once(request, *, cancel, on_event):
        if model.requests:
            waiting.append(request)
            cancel.sleep(60)
        return complete(request)

    monkeypatch.setattr(model, "complete", answer_once)
    page.form.concurrency.setValue(1)
    page.run_bar.start_button.click()
    qtbot.waitUntil(lambda: bool(waiting), timeout=WAIT)
    page.run_bar.stop_button.click()
    assert finish(qtbot, page)["total"] == 1
    assert page.banner.buttons[0].text() == "Resume"


def test_a_bad_set_is_explained(qtbot, page, tmp_path):
    (tmp_path / "set.csv").write_text("a,b\n")
    page.form.set_source(str(tmp_path / "set.csv"))
    page.run_bar.start_button.click()
    assert finish(qtbot, page) is None
    assert "no header row" in page.banner.message.text()
