import pytest

from desktop_agent import hardware
from desktop_agent.errors import ModelError
from desktop_agent.models import removable_disks
from desktop_agent.models.choice import Models
from tests.mock_hub import serving
from tests.other_programs import pull, use_home
from tests.scripted import open_scripted
from tests.tiny_models import gguf_bytes


@pytest.fixture
def hub(monkeypatch):
    monkeypatch.setattr(hardware, "total_ram", lambda: 8 * 2**30)
    with serving(monkeypatch) as hub:
        yield hub


@pytest.fixture
def models(hub, data_dir, tmp_path):
    return Models(data_dir, folder=tmp_path / "models", catalogue=hub.catalogue())


@pytest.fixture
def ui(models, launch, data_dir, model):
    driver = launch(lambda: open_scripted(data_dir, model, models=models))
    driver.see("Welcome to Desktop Agent")
    driver.until(lambda: driver.window.setup.cards)
    return driver


def card(ui, source):
    return next(card for card in ui.window.setup.cards if card.source == source)


def test_the_first_start_recommends_a_model_and_gets_it_with_one_click(ui, hub, models):
    assert card(ui, "medium").radio.isChecked()
    ui.see("Recommended", card(ui, "medium"))
    ui.see("may not have enough RAM", card(ui, "large"))
    assert hub.requests == [] and not ui.buttons("Back")
    ui.click("Download (")
    ui.until(ui.chat.isVisible)
    assert models.chat_path().name == "medium.gguf"
    assert ui.ask("Hello") == "Noted."


def test_a_download_can_be_paused_and_resumed(ui, hub, models):
    hub.faults["medium.gguf"].append("stall")
    ui.click("Download")
    ui.until(lambda: hub.ranges("medium.gguf"))
    ui.see("Downloading Medium")
    ui.click("Pause")
    ui.see("Paused")
    assert models.missing()
    ui.click("Resume")
    ui.until(ui.chat.isVisible)
    assert not models.missing()


def test_it_says_what_failed_and_which_model_stands_in(ui, hub, models):
    hub.refuse("medium.gguf")
    hub.faults["small.gguf"].append("stall")
    ui.click("Download")
    ui.see("Could not download Medium")
    ui.see("Moving on to the smaller Small")
    hub.released.set()
    ui.see("so Small is being used instead", ui.chat)
    assert models.chat_path().name == "small.gguf"


def test_a_failed_download_can_be_tried_again(ui, hub):
    hub.refuse("embedder.bin")
    ui.click("Download")
    ui.see("Could not download the search model")
    hub.faults.clear()
    ui.click("Download")
    ui.until(ui.chat.isVisible)


def test_a_file_of_the_users_own_is_checked_and_needs_only_the_small_models(ui, hub, models, tmp_path):
    (own := tmp_path / "own.gguf").write_text("Not a model")
    ui.window.setup.use_file(str(own))
    ui.see("own.gguf", ui.window.setup.notice)
    assert models.chat_path() is None
    own.write_bytes(gguf_bytes())
    ui.click("Use a model file")
    ui.dialog().selectFile(str(own))
    ui.dialog().accept()
    ui.until(ui.chat.isVisible)
    assert models.chat_path() == own and not models.missing()
    assert not any(path.endswith(".gguf") for path, _ in hub.requests)


def test_someone_who_lacks_only_the_checker_is_offered_that_download(ui, hub, models):
    models.fetch("small", on_progress=lambda _: None)
    (models.require_checker() / "checker.bin").unlink()
    hub.requests.clear()
    ui.window.setup.refresh()
    ui.see("one more download")
    card(ui, "small").radio.click()
    ui.click("Download (1 kB)")
    ui.until(ui.chat.isVisible)
    assert [path.rpartition("/")[2] for path, _ in hub.requests] == ["checker.bin"]


def test_a_model_that_does_not_start_leaves_the_old_one_in_use(ui, models, model):
    ui.click("Download")
    ui.click("Model: Medium")
    ui.settle()
    model.adopt_error = ModelError("It needs more RAM.")
    card(ui, "small").radio.click()
    ui.click("Download")
    ui.see("It needs more RAM. The model and context size that you had are still in use.")
    ui.click("Back")
    assert models.chat_path().name == "medium.gguf" and ui.ask("Hello") == "Noted."


def test_the_model_can_be_changed_later(ui, models):
    ui.click("Download")
    ui.click("Model: Medium")
    ui.click("Back")
    ui.click("Model: Medium")
    ui.settle()
    ui.see("In use", card(ui, "medium"))
    card(ui, "small").radio.click()
    ui.click("Download")
    ui.until(lambda: ui.buttons("Model: Small"))
    assert models.chat_path().name == "small.gguf"


def test_a_model_on_a_usb_stick_is_offered_first_and_copied(ui, models, tmp_path, monkeypatch):
    (stick := tmp_path / "stick").mkdir()
    (stick / "mine.gguf").write_bytes(gguf_bytes())
    monkeypatch.setattr(removable_disks, "plugged_in", lambda: [stick])
    ui.see("there is one on your USB stick")
    assert card(ui, stick / "mine.gguf").radio.isChecked()
    ui.click("Download")
    ui.until(ui.chat.isVisible)
    assert models.chat_path() == models.folder / "mine.gguf"


def test_another_programs_model_is_offered_first_and_used_where_it_is(
    launch, hub, models, model, data_dir, tmp_path, monkeypatch
):
    store = use_home(monkeypatch, tmp_path / "home") / ".ollama/models"
    blobs = [pull(store, f"heron:{number}b") for number in range(5)]
    ui = launch(lambda: open_scripted(data_dir, model, models=models))
    ui.see("there is one on this computer already")
    assert card(ui, blobs[0]).radio.isChecked() and "heron:4b" not in ui.words()
    ui.click("Show more models")
    ui.see("heron:4b")
    card(ui, blobs[4]).radio.click()
    ui.click("Download")
    ui.until(lambda: ui.buttons("Model: heron:4b"))
    assert models.chat_path() == blobs[4] and not hub.ranges("medium.gguf")
