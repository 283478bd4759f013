import threading

import pytest

from desktop_agent.inference.encoders.client import LocalEncoders, similarity
from desktop_agent.models.choice import Models
from desktop_agent.records import ENGLISH

pytestmark = pytest.mark.real


@pytest.fixture(scope="module")
def encoders(real_model, tmp_path_factory):
    models = Models(tmp_path_factory.mktemp("no-settings"))
    encoders = LocalEncoders(models.require_encoders, models.require_checker)
    yield encoders
    encoders.close()


def test_embedding_in_bulk_gives_nearly_the_same_vectors(encoders):
    texts = [
        "Tea?",
        "  I keep bees. ",
        "",
        "我住在北京",
        "A very long text. " * 200,
        *(f"Word {'x ' * n}" for n in range(40)),
    ]
    many = encoders.embed_many(texts, ENGLISH, None)
    assert [similarity(many[i], one) for i, one in enumerate(encoders.embed(texts))] == pytest.approx(
        [1] * 45, abs=0.01
    )


def test_fitting_the_classifier_can_be_interrupted_and_loses_nothing(encoders):
    stop = threading.Event()
    stop.set()
    for _ in range(3):
        encoders.study(stop)
    fact, order = encoders.judge(["I live in Ghent", "Write me a limerick"])
    assert fact.lasting > 0.8 > 0.2 > order.lasting
