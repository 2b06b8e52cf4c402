from pellucid.data.notes import listed


def test_lists_read_as_prose():
    assert [listed("abc"[:n]) for n in range(4)] == ["", "a", "a and b", "a, b and c"]
    assert listed(range(1003), 3) == "0, 1 and 1,001 more"
    assert listed("abcdef", None, "or") == "a, b, c, d, e or f"
