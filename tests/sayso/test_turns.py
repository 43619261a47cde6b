from sayso.sqlite.base import Turn


def test_a_turn_is_wanted_only_while_another_writes(tmp_path):
    ours, theirs = Turn(str(tmp_path / "db")), Turn(str(tmp_path / "db"))
    theirs.take(1)
    wanted = [ours.is_wanted(), theirs.is_wanted()]
    theirs.give_up()
    assert [*wanted, ours.is_wanted()] == [True, True, False]
    for turn in (ours, theirs):
        turn.gate.close()
        turn.turn.close()
