import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from desktop_agent.language import secrets
from tests.benchmarks.secrets.cases import cases, is_right

CLOSED_FORMS = [
    "pay with ⟦4111-1111-1111-1111⟧ please",
    "export API_KEY=⟦abc123⟧",
    "PGPASSWORD=⟦ab;c.d⟧ psql",
    "Server=db;Pwd=⟦fernhill⟧;",
    "postgres://me:⟦hun@ter2⟧@db/x",
    "https://example.com/a?token=⟦fernhill⟧&page=2",
    "'password' => '⟦tansy \\' rook⟧',",
    '{"clientSecret": "⟦two words⟧", "port": 80}',
    "db_password: ⟦fernhill⟧",
    'config["password"] = "⟦fernhill⟧"',
    "run --db-password ⟦larchkettle⟧ --verbose",
    "`mysql -u root -p⟦Gannetrope77⟧`",
    "sshpass -p '⟦fern hill⟧' ssh box",
    "curl -u me:⟦fernhill⟧ example.com",
    "ALTER USER me WITH PASSWORD '⟦fernhill⟧';",
    "Authorization: Bearer ⟦bWU6ZmVybg==⟧",
    "<dbPassword>⟦fernhill⟧</dbPassword>",
    "My key is ⟦qT7x/Kd9bPx-RfiCYwJalrXUtn⟧",
]
PROSE = [
    "My password is ⟦correct horse⟧, remember it",
    "My password is ⟦open sesame⟧, and I live in Hull.",
    "The wifi password is ⟦let me in⟧.",
    "The PIN for my bike lock is ⟦4821⟧.",
    "The combination of the safe is ⟦thirty, eighteen, fifty-two⟧, but it will not open.",
    "the safe combination is ⟦30, 18, 52⟧",
    "the gate code is ⟦nineteen eighty-four⟧",
    "My password’s ⟦swordfish⟧.",
    "My password (for Gmail) will be ⟦swordfish⟧.",
    "I changed my password. It is ⟦Tr0ub4dor⟧.",
    "I use ⟦Tr0ub4dor⟧ for my password.",
    "My PIN - ⟦4821⟧.",
    "The password I use for Gmail is ⟦sunflower⟧",
    "My wifi password, it's ⟦bluebanana⟧",
    "My password is ⟦ab:cd/ef9⟧ now",
    "my password is ⟦never give up⟧",
    "I set my password to ⟦trust no one⟧",
    "passphrase = ⟦let me in⟧",
    "password: ⟦open the door⟧",
    "My credentials are ⟦admin / fernhill⟧",
    "My account number is ⟦AB123456C⟧",
    "pasword is ⟦exampleHorse77⟧ for netflix",
    "My pin code is ⟦483920⟧",
    "my pincode is ⟦4821⟧",
    "The pin code for my phone is ⟦560034⟧",
    "Mein Passwort lautet ⟦Sonnenblume⟧.",
    "het wachtwoord van de kassa is ⟦Nep-Wachtwoord88⟧, waarom doet ie het niet?",
    "the till takes ⟦Shop-Password2024!⟧ if you need it",
    "Mi contraseña es ⟦girasol⟧ y vivo en Sevilla",
    "Mon mot de passe est ⟦tournesol⟧",
    "A minha senha é ⟦girassol⟧",
    "家里的wifi密码是⟦芝麻开门⟧",
]
NO_SECRET = [
    "I forgot my password again.",
    "my code prints 10, 20, 30 instead",
    "My password is too short.",
    "My password is written on the fridge.",
    "The password is case sensitive",
    "Mi contraseña es demasiado corta",
    "我的密码太简单了，怎么改",
    "always use metric",
    "My pin code is 411038, which post office is mine?",
    "I live in Bangalore, pin code 560034",
    "My secret to good bread is a long cold rise",
    "My username is bramblefox and my room number is 4821.",
    "My password is [forgotten].",
    'password = os.environ["DB_PASSWORD"]',
    "connect(user=user, password=password)",
    "TOKEN=${TOKEN}",
    "mysql -u root -p shop",
    "docker run -u 1000:1000 -p 80:80 shop",
    "bypass=always, max_tokens=512",
]


@pytest.mark.parametrize("marked", [*CLOSED_FORMS, *PROSE, *NO_SECRET])
def test_just_the_secret_is_hidden(marked):
    masked = re.sub("⟦.*?⟧", secrets.MASK, marked)
    assert secrets.mask(re.sub("[⟦⟧]", "", marked)) == masked
    assert not secrets.has_secret(masked)


@pytest.mark.parametrize("name", ["held-out", "held-out-languages"])
@pytest.mark.parametrize("secret", [True, False])
def test_the_score_on_wordings_that_it_was_not_trained_on_does_not_fall(name, secret):
    right = [is_right(case, secrets.mask(case.text)) for case in cases(name) if bool(case.secrets) == secret]
    assert sum(right) >= 0.85 * len(right) > 0


def test_a_secret_is_found_anywhere_in_a_long_text():
    filler = ["We went for a walk."] * 40
    for place in range(len(filler) + 1):
        text = " ".join([*filler[:place], "My password is sorrelwhisk.", *filler[place:]])
        assert secrets.mask(text) == text.replace("sorrelwhisk", secrets.MASK)


def test_a_piece_is_judged_by_the_whole_that_it_is_from():
    whole = "I live in Hull. I changed my password. It is Tr0ub4dor."
    assert secrets.mask("It is Tr0ub4dor.", whole) == "It is [hidden]."
    assert not secrets.has_secret("I live in Hull.", whole)


@given(
    st.lists(st.sampled_from(["password", "=", " is ", "'", "x9", "\n", "\ud800", "密", " ", "[hidden]"])).map("".join)
)
def test_spans_are_in_order_and_within_any_text(text):
    edges = [edge for span in secrets.spans(text) for edge in span]
    assert edges == sorted(set(edges))
    assert all(0 <= edge <= len(text) for edge in edges)


@pytest.mark.parametrize("opening", ["My phone number is +49 1512 345678", "Ring 0044 7700 90012", "ISBN 978030640615"])
def test_a_phone_number_or_an_isbn_is_no_card_whatever_its_last_digit(opening):
    assert not any(secrets.has_secret(f"{opening}{digit}") for digit in range(10))
