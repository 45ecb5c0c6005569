from wsdmeta.inference.recent import Recent


def test_the_value_that_was_used_longest_ago_is_dropped():
    recent = Recent(2)
    recent.put("a", 1)
    recent.put("b", 2)
    recent.get("a")
    recent.put("c", 3)
    assert [recent.get(key) for key in "abc"] == [1, None, 3]


def test_a_miss_takes_no_room_and_is_not_remembered():
    recent = Recent(1)
    recent.put("a", 1)
    assert recent.get("b") is None
    assert recent.get("a") == 1
    recent.put("b", 2)
    assert recent.get("b") == 2
