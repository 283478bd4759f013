import unicodedata

import pytest

from desktop_agent import keys
from desktop_agent.errors import InvalidInputError, WrongPassphraseError
from desktop_agent.keys import Key, Keyring


def test_a_passphrase_gives_the_key_that_it_always_has():
    """These values are the format: if they change, no locked file opens any more."""
    key = Key.for_header(bytes.fromhex("490dd66f19a0199cc515ee4792d93f39"), "four quiet herons")
    assert key.recovery_code == "EKAH-TGZX-WI34-NPEW-Q2G2-SBSE-S3YS-DECW"
    assert key.part("pages").hex() == "c7337c46d28602fdc447ac92ee807f361046fcf02d934d5380b6496b613862e0"


@pytest.mark.usefixtures("quick_keys")
def test_a_code_may_be_typed_loosely_and_an_accent_in_either_encoding():
    key = Key.new("crème brûlée")
    loose = f" {key.recovery_code.lower().replace('-', ' ').replace('o', '0').replace('i', '1')}\n"
    wide = "".join(chr(ord(letter) + 0xFEE0) for letter in key.recovery_code)
    for typed in (loose, wide, key.recovery_code.replace("-", ""), unicodedata.normalize("NFD", "crème brûlée")):
        assert Key.for_header(key.header, typed) == key
    for typed in ("", "Crème brûlée", key.recovery_code[:-1], key.recovery_code[::-1], "\ud800", "密码"):
        with pytest.raises(WrongPassphraseError):
            Key.for_header(key.header, typed)


@pytest.mark.parametrize("passphrase", ["", "  ", None, b"bytes"])
def test_a_new_passphrase_must_be_some_text(passphrase):
    with pytest.raises(InvalidInputError):
        Key.new(passphrase)


def test_a_key_is_in_hand_only_while_a_ring_holds_it_and_never_shows_its_secret():
    key = Key(b"12345678", b"s" * 20)
    with Keyring(key):
        Keyring(key).close()
        assert keys.in_hand()[key.header] == key
    assert key.header not in keys.in_hand()
    assert "sss" not in repr(key)
