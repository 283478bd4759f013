import pytest

from desktop_agent.errors import ModelError
from desktop_agent.inference.chat.generation import Vocabulary
from desktop_agent.inference.chat.llama_service import guess
from desktop_agent.inference.chat.template import ChatFormat, read_format

VOCABULARY = Vocabulary("<s>", "</s>", starts_with_bos=True)
TURNS = "{% for m in messages %}<{{ m.role }}>{{ m.content | trim }}{{ eos_token }}{% endfor %}<assistant>"


def test_the_markup_is_read_off_the_template():
    assert read_format(TURNS, VOCABULARY, "m") == ChatFormat(
        "<s><system>", "</s><user>", "</s><assistant>", "</s><user>"
    )


def test_with_no_system_role_the_instructions_lead_the_first_message():
    refusing = "{{ bos_token }}{% if messages[0].role == 'system' %}{{ raise_exception('no') }}{% endif %}" + TURNS
    form = read_format(refusing, VOCABULARY, "m")
    assert (form.opening, form.before_first) == ("<s><user>", "\n\n")


def test_a_template_that_starts_thinking_is_made_to_finish():
    assert read_format(TURNS + "<think>\n", VOCABULARY, "m").before_reply.endswith("</think>\n\n")


@pytest.mark.parametrize("template", ["{% if %}", "hello", "{{ ''.__class__.__mro__ }}"])
def test_a_template_that_cannot_hold_a_conversation_is_explained(template):
    with pytest.raises(ModelError, match="chat template"):
        read_format(template, VOCABULARY, "m")


def test_a_guess_continues_the_longest_match():
    assert guess([7, 2, 3], [3, 9, 7, 2, 3, 4, 5]) == [4, 5]
    assert guess([9], [1, 2]) == []
    assert guess([9, 3], [3, 7, 8]) == [], "one common word is no sign of copying"
    assert guess([1, 2, 3, 4, 5, 6], range(30)) == list(range(7, 22))


@pytest.mark.parametrize(
    ("header", "left"),
    [
        (
            "<meta>Cutoff: 2025\nToday Date: {{ strftime_now('%-d %B %Y') }}\nMode: brief\n",
            "<meta>Cutoff: 2025\nMode: brief\n",
        ),
        ("<meta>It is {{ strftime_now('%A') }}, {{ strftime_now('%d') }}.</meta>", "<meta></meta>"),
        ("Today Date: {{ date_string or '26 Jul 2024' }}\n", ""),
    ],
)
def test_the_templates_own_date_is_left_out(header, left):
    assert read_format(header + TURNS, VOCABULARY, "m").opening == f"<s>{left}<system>"


@pytest.mark.parametrize("lead", ["<|channel|>final<|message|>", " "])
def test_a_reply_is_begun_with_the_markup_of_a_finished_one(lead):
    template = TURNS.replace("{{ m.content", f"{{% if m.role == 'assistant' %}}{lead}{{% endif %}}{{{{ m.content")
    assert read_format(template, VOCABULARY, "m").before_reply == f"</s><assistant>{lead.strip()}"
