import pytest

from reachnet.text.places import speaks_of_moving


@pytest.mark.parametrize(
    ("text", "is_moving"),
    [("I have moved", True), ("We are moving house", True), ("Any movement on ORD-1?", False)],
)
def test_movement_is_no_move(text, is_moving):
    assert speaks_of_moving(text) == is_moving
