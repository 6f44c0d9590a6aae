"""layouts.c asserts the rows of layouts.inc. This checks that no public struct lacks its rows."""

import layouts


def test_every_public_struct_and_member_has_its_row():
    public = set(layouts.public_layout())
    assert ("mcl_launch_desc", "global") in public
    assert not public - set(layouts.recorded()), "run python3 tests/abi/layouts.py"


def test_members_are_found_in_every_form():
    body = """size_t a, *b[2 * N]; void (*call)(int x, int y);
        union { int c; float d; }; struct { int hidden; } e;"""
    assert list(layouts.members(body)) == ["a", "b", "call", "c", "d", "e"]
