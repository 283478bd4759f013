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


def test_a_claim_is_judged_alike_alone_and_beside_a_long_text(encoders):
    """The checker works out only the distances between tokens that its longest text has."""
    case = ("My sister keeps bees in Graz.", "My sister has a hobby.")
    (alone,), (beside, _) = encoders.support([case]), encoders.support([case, ("It rained. " * 100, "It rained.")])
    assert alone == pytest.approx(beside, abs=1e-4)
