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


@pytest.mark.parametrize(
    ("cue", "having", "lacking"),
    [
        (
            "past",
            ["Where did I live before?", "what was my old job"],
            ["What should I eat before a swim?", "Where do I live?"],
        ),
        ("reply", ["What did you call my boat?", "which hotel was it you suggested"], ["Can you suggest a hotel?"]),
        (
            "overview",
            ["What do you know about me?", "Tell me about myself.", "What have I told you so far?", "Who am I?"],
            ["What do you know about my dog?", "Tell me about yourself.", "What is my name?"],
        ),
        (
            "recap",
            ["Where were we?", "What did we discuss yesterday?", "catch me up", "What was I working on?"],
            ["What did we decide about the roof?", "Where was I in 2019?", "Recap the Cold War"],
        ),
        ("elsewhere", ["What did we talk about last time?"], ["Where were we?"]),
        (
            "leans",
            ["And for Tuesday?", "When does it open?", "which room"],
            ["What time is it in Tokyo?", "How are you?", "Is there a train to Leeds?"],
        ),
        (
            "summary",
            ["Summarise Hamlet", "Give me a summary of kiln.pdf", "Summarise this:", "tl;dr"],
            ["Do not summarise this, just find the typos", "Summarise what it says about shelving", "Fix the grammar."],
        ),
        (
            "at_hand",
            [
                *("Can you summarise it in 100 words?", "Summarise the above as bullet points"),
                *("Give me the key points", "What is this about?", "Can you sum the document up?"),
            ],
            ["Summarise Hamlet"],
        ),
        ("explain", ["Explain how tides work.", "Why is the sea salty?"], ["Translate cheese into Dutch"]),
        ("on_form", ["too long, use bullet points"], ["That's wrong, it boils at 78 degrees."]),
        ("rule", ["The budget must stay under 900 euros.", "Dana is vegetarian."], ["Never mind.", "I don't know."]),
        ("decided", ["We settled on the harbour hotel."], ["We are still torn between the two."]),
    ],
)
def test_a_cue_is_heard_in_any_wording_and_not_in_a_near_miss(encoders, cue, having, lacking):
    texts = having + lacking
    assert [text for text, cues in zip(texts, encoders.cues(texts), strict=True) if cue in cues] == having
