from desktop_agent.chat.reply_check.support import strange_units


def test_a_unit_is_found_though_its_stem_does_not_begin_it():
    assert not strange_units("Take 2 daily.", "Dose: 2 daily")
