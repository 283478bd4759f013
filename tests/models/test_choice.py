import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from types import SimpleNamespace

import pytest

from desktop_agent import hardware, settings
from desktop_agent.errors import DownloadError, InvalidInputError, ModelError, ModelMissingError, StoppedError
from desktop_agent.inference.chat.model_file import inspect_chat_model
from desktop_agent.models import removable_disks
from desktop_agent.models.catalogue import ChatEntry
from desktop_agent.models.choice import Models
from tests.mock_hub import dead_address, serving
from tests.tiny_models import gguf_bytes, llama_files


@pytest.fixture
def hub(monkeypatch):
    monkeypatch.setattr(hardware, "total_ram", lambda: 16 * 2**30)
    with serving(monkeypatch) as hub:
        yield hub


@pytest.fixture
def catalogue(hub):
    return hub.catalogue()


@pytest.fixture
def open_models(tmp_path, catalogue):
    return lambda model=None: Models(tmp_path / "data", model, tmp_path / "models", catalogue=catalogue)


@pytest.fixture
def models(open_models):
    return open_models()


def fetch(models, choice=None, **options):
    """The chat model's path, and the notices given on the way."""
    events = []
    path = models.fetch(choice, on_progress=events.append, **options)
    return path, " ".join(event.step for event in events if event.notice)


def contents(folder):
    return {path.name for path in folder.iterdir()} - {".lock"}


def test_importing_it_loads_no_heavy_library():
    heavy = {"gguf", "httpx2", "llama_cpp", "torch", "PySide6"}
    script = f"import sys, desktop_agent.models.choice; assert not (found := {heavy} & set(sys.modules)), found"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_asking_for_a_missing_model_gives_advice_and_downloads_nothing(models, hub):
    for require in (models.require_chat, models.require_encoders, models.require_checker):
        with pytest.raises(ModelMissingError, match="models get"):
            require()
    assert models.missing() and models.missing(chat=False)
    assert hub.requests == []
    assert not models.folder.exists()


def test_a_first_fetch_gets_the_recommended_model_and_the_encoders(models, hub, tmp_path):
    announced = models.download_bytes()
    assert fetch(models) == (models.folder / "medium.gguf", "")
    assert announced == sum(len(hub.files[path]) for path, _ in hub.requests)
    embedder, reranker = models.require_encoders()
    assert (embedder / "pooling" / "config.json").is_file() and (reranker / "reranker.bin").is_file()
    assert models.require_chat().name == "medium.gguf"
    assert not models.missing() and models.download_bytes() == 0
    assert not (tmp_path / "data").exists()


def test_encoders_can_be_fetched_alone(models):
    assert fetch(models, chat=False) == (None, "")
    assert models.missing() and not models.missing(chat=False)
    assert contents(models.folder) == {"reranker", "embedder"}


@pytest.mark.parametrize("own", [None, "own.gguf"])
def test_without_the_checker_search_works_and_chat_needs_only_that_download(open_models, hub, catalogue, tmp_path, own):
    models = open_models(own and tmp_path / own)
    fetch(models)
    shutil.rmtree(models.require_checker())
    assert models.require_encoders() and not models.missing(chat=False) and models.download_bytes(chat=False) == 0
    assert models.missing() and models.download_bytes() == catalogue.checker.size
    with pytest.raises(ModelMissingError, match="checking model"):
        models.require_checker()
    events = []
    models.fetch(on_progress=events.append)
    assert {event.step for event in events} == {"Downloading the checking model"}
    assert not models.missing()


def test_verifying_repairs_the_checker(models):
    fetch(models)
    good = (weights := models.require_checker() / "checker.bin").read_bytes()
    weights.write_bytes(good[::-1])
    assert "damaged" in fetch(models, verify=True)[1]
    assert weights.read_bytes() == good


def test_a_model_that_is_already_there_is_kept_without_a_request(models, hub):
    fetch(models, "small")
    hub.requests.clear()
    assert fetch(models)[0].name == "small.gguf"
    assert hub.requests == []


def test_the_best_installed_model_that_fits_is_used(models, monkeypatch):
    for choice in ("small", "large", "medium"):
        fetch(models, choice)
    for gib, expected in ((16, "large"), (8, "medium"), (1, "small")):
        monkeypatch.setattr(hardware, "total_ram", lambda gib=gib: gib * 2**30)
        assert models.chat_path().stem == expected


def test_the_argument_outranks_the_environment_which_outranks_the_settings(open_models, tmp_path, monkeypatch):
    fetch(open_models())
    settings.change(tmp_path / "data", model=str(tmp_path / "saved.gguf"))
    assert open_models().chat_path().name == "saved.gguf"
    monkeypatch.setenv("DESKTOP_AGENT_MODEL", str(tmp_path / "variable.gguf"))
    assert open_models().chat_path().name == "variable.gguf"
    assert open_models(tmp_path / "argument.gguf").chat_path().name == "argument.gguf"


def test_a_named_file_that_is_gone_is_an_error_not_a_download(open_models, tmp_path):
    models = open_models(tmp_path / "gone.gguf")
    fetch(models)
    assert contents(models.folder) == {"embedder", "reranker", "checker"}
    with pytest.raises(ModelMissingError, match=r"gone\.gguf"):
        models.require_chat()


def test_use_remembers_a_chat_model_and_refuses_anything_else(open_models, tmp_path):
    (tmp_path / "mine.gguf").write_bytes(gguf_bytes())
    (tmp_path / "notes.txt").write_text("Not a model")
    models = open_models(tmp_path / "earlier.gguf")
    models.use(tmp_path / "mine.gguf")
    with pytest.raises(ModelError, match="not a GGUF"):
        models.use(tmp_path / "notes.txt")
    assert models.chat_path() == open_models().chat_path() == tmp_path / "mine.gguf"


def test_an_unknown_id_lists_the_known_ones(models):
    with pytest.raises(InvalidInputError, match="large, medium, small"):
        fetch(models, "huge")


def test_an_unavailable_model_is_reported_and_the_fallback_fetched(models, hub):
    hub.refuse("medium.gguf")
    path, notices = fetch(models)
    assert path.name == "small.gguf"
    assert "Could not download Medium: 127.0.0.1 answered 403" in notices and "smaller Small" in notices


def test_with_no_gguf_to_be_had_the_fallback_is_converted_and_nothing_is_left_over(models, hub):
    hub.refuse("medium.gguf", "small.gguf")
    path, notices = fetch(models)
    assert "Could not download Small ready-made" in notices and "original files" in notices
    assert inspect_chat_model(path).name == "Small"
    assert contents(models.folder) == {"embedder", "reranker", "checker", path.name}
    assert models.chat_path() == path and models.download_bytes("small") == 0


@pytest.mark.parametrize("step", ["Converting", "Compressing"])
def test_a_conversion_stopped_at_any_step_keeps_its_download(models, hub, step):
    hub.refuse("small.gguf")

    def interrupt(progress):
        if progress.step.startswith(step):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        models.fetch("small", on_progress=interrupt)
    assert models.chat_path() is None
    assert list(models.folder.rglob("*.gguf")) == []
    assert fetch(models, "small")[0].is_file()
    assert len(hub.ranges("model.safetensors")) == 1


def test_stop_reaches_the_converter(models, hub, catalogue):
    hub.refuse("small.gguf")
    stop, size = threading.Event(), catalogue.entry("small").weights.size

    def stop_after_the_download(progress):
        if progress.done == size and (models.folder / "small.converting/source/tokenizer_config.json").exists():
            stop.set()

    with pytest.raises(StoppedError, match="conversion"):
        models.fetch("small", on_progress=stop_after_the_download, stop=stop)


def test_a_refused_conversion_is_a_download_error(hub, catalogue, tmp_path):
    hub.refuse("small.gguf")
    small = replace(
        catalogue.entry("small"), weights=hub.publish("maker/odd", llama_files(config={"hidden_act": "gelu"}))
    )
    models = Models(tmp_path, folder=tmp_path / "models", catalogue=replace(catalogue, chat=(small,)))
    with pytest.raises(DownloadError, match=r"It cannot be converted faithfully: its hidden_act is gelu\. The"):
        fetch(models)


@pytest.mark.parametrize(
    ("gib", "trouble", "expected"),
    [
        (16, None, "middling.converted.gguf"),
        (4, None, "small.gguf"),
        (16, "refused", "small.gguf"),
        (16, "unconvertible", "small.gguf"),
    ],
)
def test_the_first_fallback_that_fits_and_can_be_had_is_fetched(
    hub, catalogue, tmp_path, monkeypatch, gib, trouble, expected
):
    monkeypatch.setattr(hardware, "total_ram", lambda: gib * 2**30)
    *larger, small = catalogue.chat
    weights = hub.publish(
        "maker/middling", llama_files(config={"hidden_act": "gelu"} if trouble == "unconvertible" else {})
    )
    gguf = hub.publish("maker/middling-GGUF", {"middling.gguf": gguf_bytes()})
    middling = ChatEntry("middling", "Middling", "", 6, gguf, weights, "middling.converted.gguf")
    hub.refuse("medium.gguf", "middling.gguf", *(["model.safetensors"] if trouble == "refused" else []))
    models = Models(tmp_path, folder=tmp_path / "models", catalogue=replace(catalogue, chat=(*larger, middling, small)))
    assert fetch(models, "medium")[0] == models.chat_path() == models.folder / expected


def test_room_for_the_whole_conversion_is_checked_before_its_download(models, hub, catalogue, monkeypatch):
    hub.refuse("small.gguf")
    room_for_the_download_alone = 200_000_000 + catalogue.entry("small").weights.size * 3 // 2
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=room_for_the_download_alone))
    with pytest.raises(DownloadError, match="disk space for converting Small"):
        fetch(models, "small")
    assert hub.ranges("model.safetensors") == []


def test_when_everything_fails_the_error_says_what_is_left_to_try(models, hub):
    hub.refuse("medium.gguf", "small.gguf", "model.safetensors")
    with pytest.raises(DownloadError, match="GGUF chat model that you already have"):
        fetch(models)


def test_being_offline_is_no_reason_to_settle_for_the_fallback(models, monkeypatch):
    fetch(models, chat=False)
    events = []
    with dead_address() as address, pytest.raises(DownloadError, match="internet"):
        monkeypatch.setenv("HF_ENDPOINT", address)
        models.fetch(on_progress=events.append)
    assert not any(event.notice for event in events)


def test_a_folder_that_cannot_be_written_is_explained(models):
    models.folder.write_text("A file is in the way")
    with pytest.raises(DownloadError, match="DESKTOP_AGENT_MODELS_DIR"):
        fetch(models)


def test_verifying_replaces_only_what_is_damaged(models, hub):
    path, _ = fetch(models)
    good = path.read_bytes()
    path.write_bytes(good[:-1] + b"!")
    hub.requests.clear()
    assert "damaged" in fetch(models, verify=True)[1]
    assert path.read_bytes() == good
    assert len(hub.requests) == 1


def test_a_second_fetch_waits_for_the_first_and_can_be_stopped_meanwhile(open_models, hub):
    hub.faults["medium.gguf"].append("stall")
    downloading, waiting, stop = threading.Event(), threading.Event(), threading.Event()
    with ThreadPoolExecutor() as pool:
        first = pool.submit(open_models().fetch, on_progress=lambda p: "Medium" in p.step and downloading.set())
        assert downloading.wait(10)
        with pytest.raises(StoppedError):
            open_models().fetch(on_progress=lambda _: stop.set(), stop=stop)
        second = pool.submit(open_models().fetch, on_progress=lambda p: "Waiting" in p.step and waiting.set())
        assert waiting.wait(10)
        hub.released.set()
        assert first.result() == second.result()
    assert len(hub.ranges("medium.gguf")) == 1


@pytest.fixture
def installed(models, tmp_path, catalogue, hub):
    """As in an installer, which brings the small models, with weights of half their pinned size."""
    fetch(models, chat=False, checker=True)
    included = models.folder.rename(tmp_path / "included")
    for weights in included.glob("*/*.bin"):
        weights.write_bytes(weights.read_bytes()[::2])
    hub.requests.clear()
    return Models(tmp_path / "data", folder=models.folder, catalogue=catalogue, included=included)


def test_included_search_models_are_used_where_they_are_and_never_downloaded(installed, tmp_path, hub):
    assert installed.missing() and not installed.missing(chat=False)
    assert installed.download_bytes(chat=False) == 0
    fetch(installed, chat=False, verify=True)
    assert {folder.parent for folder in installed.require_encoders()} == {tmp_path / "included"}
    assert hub.requests == [] and contents(installed.folder) == set()


def test_an_included_checker_is_used_where_it_is_and_never_downloaded(installed, tmp_path, hub, catalogue):
    assert installed.download_bytes("small") == catalogue.entry("small").gguf.size
    fetch(installed, "small", verify=True)
    assert installed.require_checker() == tmp_path / "included" / "checker"
    assert contents(installed.folder) == {"small.gguf"}


def test_an_included_model_that_lacks_a_file_is_downloaded(installed, tmp_path):
    (tmp_path / "included" / "checker" / "checker.bin").unlink()
    fetch(installed)
    assert installed.require_checker() == installed.folder / "checker"


def test_an_included_chat_model_serves_until_another_is_downloaded(installed, tmp_path):
    (included := tmp_path / "included" / "came along.gguf").write_bytes(gguf_bytes())
    assert not installed.missing() and installed.require_chat() == included
    assert fetch(installed, "medium")[0] == installed.require_chat() != included


@pytest.fixture
def stick(tmp_path, monkeypatch):
    (stick := tmp_path / "CLÉ #1").mkdir()
    (stick / "mine.gguf").write_bytes(gguf_bytes())
    monkeypatch.setattr(removable_disks, "plugged_in", lambda: [stick])
    return stick


def keep(models, path, **options):
    return models.keep(path, on_progress=lambda _: None, **options)


def test_only_chat_models_are_offered_from_a_stick(models, stick):
    (stick / "notes.gguf").write_text("shopping list")
    assert models.on_sticks() == [stick / "mine.gguf"]


def test_a_model_on_a_stick_is_copied_once_and_any_other_stays_where_it_is(models, stick, tmp_path):
    assert keep(models, stick / "mine.gguf") == keep(models, stick / "mine.gguf") == models.folder / "mine.gguf"
    elsewhere = (stick / "mine.gguf").rename(tmp_path / "other.gguf")
    assert keep(models, elsewhere) == elsewhere
    assert contents(models.folder) == {"mine.gguf"}
    assert (models.folder / "mine.gguf").read_bytes() == elsewhere.read_bytes()


def test_a_copy_never_replaces_another_model_of_the_same_name(models, stick):
    first = keep(models, stick / "mine.gguf")
    (stick / "mine.gguf").write_bytes(gguf_bytes(name="Twin"))
    second = keep(models, stick / "mine.gguf")
    assert [inspect_chat_model(path).name for path in (first, second)] == ["Tiny", "Twin"]


def test_a_copy_is_kept_clear_of_the_catalogues_file_of_the_same_name(models, stick, catalogue):
    name = catalogue.chat[0].gguf.files[0].name
    (stick / name).write_bytes(gguf_bytes(name="Another publisher's"))
    assert keep(models, stick / name) == models.folder / "copies" / name


def test_a_chosen_model_that_came_with_the_program_moves_and_goes_with_it(tmp_path, catalogue):
    def installed_in(place):
        included = tmp_path / place / "desktop_agent" / "resources" / "models"
        return Models(tmp_path / "data", folder=tmp_path / "models", catalogue=catalogue, included=included), included

    models, included = installed_in("here")
    included.mkdir(parents=True)
    (included / "own.gguf").write_bytes(gguf_bytes())
    models.use(included / "own.gguf")
    (tmp_path / "here").rename(tmp_path / "there")
    models, included = installed_in("there")
    assert models.chat_path() == included / "own.gguf"
    (included / "own.gguf").unlink()
    assert models.chat_path() is None


def test_a_stopped_copy_leaves_nothing(models, stick):
    stop = threading.Event()
    with pytest.raises(StoppedError):
        models.keep(stick / "mine.gguf", on_progress=lambda _: stop.set(), stop=stop)
    assert contents(models.folder) == set()
