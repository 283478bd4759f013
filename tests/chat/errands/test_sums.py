import pytest
from hypothesis import given
from hypothesis import strategies as st

from desktop_agent.chat.errands import arithmetic, units


@pytest.mark.parametrize(
    ("words", "result"),
    [
        ("15% of 84.50", "= **12.675**"),
        ("0.1+0.2", "= **0.3**"),
        ("1/3", "≈ **0.3333333333**"),
        ("2 + 3 x 4", "= **14**"),
        ("(2+3) x 4", "= **20**"),
        ("123456789 * 987654321", "= **121,932,631,112,635,269**"),
        ("two hundred and six minus ten", "= **196**"),
        ("subtract 4 from 10", "= **6**"),
        ("the remainder when 17 is divided by 5", "= **2**"),
        ("the square of 14", "= **196**"),
        ("4 fit into 100", "= **25**"),
        ("126 divisible by 8", "**No**: 126 ÷ 8 = 15, remainder 6."),
        ("two thirds of 90", "= **60**"),
        ("the square root of 144", "= **12**"),
        ("2 to the power of 0.5", "≈ **1.414213562**"),
        ("the average of 3, 4 and 8", "= **5**"),
        ("80 + 25%", "= **100**"),
        ("15% off $35", "= **$29.75**"),
        ("split £100 3 ways", "≈ **£33.33**"),
        ("what percent of 80 is 20", "= **25%**"),
        ("percent increase from 64 to 71", "≈ **10.94%**"),
        ("percent decrease from 80 to 60", "= **25%**"),
        ("1/2 divided by 1/4", "= **2**"),
        ("3/4 / 1/2", "= **1.5**"),
        ("100/5/2", "= **10**"),
        ("the square root of 1/4", "= **0.5**"),
        ("sqrt(9 + 16)", "= **5**"),
        ("negative 3 squared", "= **9**"),
        ("2 to the 10th", "= **1,024**"),
        ("subtract 2 plus 3 from 10", "= **5**"),
        ("subtract 10% from 50", "= **45**"),
        ("divide 10 plus 6 by 2", "= **8**"),
        ("split $80 plus 15% 4 ways", "= **$23.00**"),
        ("$85 split 4 ways", "= **$21.25**"),
        ("1.2345 thousand + 1", "= **1,235.5**"),
        ("1/0", "divided by zero."),
        ("9^9^9", "more than I work out."),
    ],
)
def test_arithmetic_is_exact(words, result):
    assert arithmetic.answer(words).endswith(result)


@pytest.mark.parametrize(
    "words",
    [
        "",
        "7",
        "3 4",
        "the log of 5",
        "2x + 1",
        "1,5 + 2",
        "__import__('os')",
        "abs(1,2)",
        "$10 + €5",
        "10 to 5",
        "divide 3 into 12",
    ],
)
def test_what_is_no_calculation_gets_no_answer(words):
    assert arithmetic.answer(words) is None


@given(st.lists(st.sampled_from([*"0129.()+-*/^%!$, ", "of", "half", "sqrt", "99999", "and"]), max_size=10))
def test_no_formula_is_an_error(parts):
    assert (answer := arithmetic.answer("".join(parts))) is None or answer.endswith(("**", "."))


@pytest.mark.parametrize(
    ("amount", "unit", "answer"),
    [
        ("5 miles", "km", "5 miles = **8.04672 kilometres**"),
        ("180C", "fahrenheit", "180 °C = **356 °F**"),
        ("32 degrees F", "C", "32 °F = **0 °C**"),
        ("5 feet 10", "cm", "5 feet 10 inches = **177.8 centimetres**"),
        ("half a cup", "ounces", "0.5 US cups = **4 US fluid ounces**"),
        ("pounds", "kilos", "1 pound ≈ **0.453592 kilograms**"),
        ("a pint", "ml", "1 US pint ≈ **473.176 millilitres**\n\n1 imperial pint ≈ **568.261 millilitres**"),
        ("an acre", "sq ft", "1 acre = **43,560 square feet**"),
        ("100 gr", "kgs", "100 grams = **0.1 kilograms**"),
        ("212 farenheit", "celcius", "212 °F = **100 °C**"),
        ("celsius", "fahrenheit", None),
        ("20 pounds", "euros", None),
        ("2 cups of flour", "grams", None),
        ("5 miles", "", None),
    ],
)
def test_units(amount, unit, answer):
    assert units.answer(amount, unit) == answer


@pytest.mark.parametrize(
    ("kind", "marked", "answer"),
    [
        ("calculate", "What's [what 17] * [what 23]?", "17 × 23 = **391**"),
        ("calculate", "Solve [what 3(4+5])", "3(4+5) = **27**"),
        ("calculate", "Tom has 5 bags of [what 3 + 4] apples", "Noted."),
        ("convert", "[what 2 km] in [name m]", "2 kilometres = **2,000 metres**"),
        ("count_days", "How long until [when 14 March]?", "It is **12 days** until Saturday 14 March 2026."),
        ("count_days", "Days since [when Christmas]?", "It is **67 days** since Thursday 25 December 2025."),
        ("count_days", "From [old 1 Feb] to [when 1 May]?", "It is **89 days** from Sunday 1 February 2026 to"),
        ("count_days", "From [old 1 Feb] to [when 1 May 2020]?", "It is **90 days** from Saturday 1 February 2020"),
        ("count_days", "How long until [when my birthday]?", "Noted."),
        ("count_days", "How long since [when 8am]?", "It is **1 hour and 30 minutes** since Monday 2 March"),
        ("count_days", "How many hours until [when Friday]?", "It is **86 hours and 30 minutes** until Friday"),
        ("count_days", "Days until [when 2027]?", "It is **305 days** until Friday 1 January 2027."),
        (
            "count_days",
            "From [old Friday] to [when Tuesday]?",
            "It is **4 days** from Friday 6 March 2026 to Tuesday 10",
        ),
        ("count_days", "Days left in [when this month]?", "It is **29 days** until Tuesday 31 March 2026."),
        ("count_days", "How many days are in [when February]?", "Noted."),
        ("count_days", "How many working days until [when 20 March]?", "Noted."),
        ("clock", "What is [when 3pm] in [name Tokyo]?", "Noted."),
        ("clock", "What time is it?", "It is **09:30** on Monday 2 March 2026."),
        ("clock", "Time in [name new york]?", "In New York it is **03:30** on Monday 2 March 2026."),
        ("clock", "Time in [name Narnia]?", "I don't know the time zone of Narnia."),
        ("clock", "What's the date [when in 3 weeks]?", "That is **Monday 23 March 2026**."),
    ],
)
def test_code_answers_in_the_chat_and_leaves_the_rest_to_the_model(talk, kind, marked, answer):
    assert talk(kind, marked).startswith(answer)
