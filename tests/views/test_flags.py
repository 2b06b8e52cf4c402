import pytest

from pellucid.views.flags import without_flags


@pytest.mark.parametrize("flag", ["--keep", "--no-header", "--decimal ,", '--kind "dose (mg)=number"'])
def test_a_flag_goes_and_its_words_stay(flag):
    assert (
        without_flags(f'Column "a": say so ({flag}). It has (few) rows.')
        == 'Column "a": say so. It has (few) rows.'
    )


@pytest.mark.parametrize("text", ['like "a (--keep) b" in line 2', "--keep is empty", "size (-- none)"])
def test_the_users_own_text_stays(text):
    assert without_flags(text) == text
