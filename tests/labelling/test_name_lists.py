import pytest

from srl_plugin import SrlError
from srl_plugin.labelling import name_lists

NAMES = ["Just Eat", "Channel 4", "什么值得买"]


def digest(source):
    return name_lists.read(source).digest()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", " \n\n"])
def test_a_file_is_read_however_it_was_saved(write, encoding, line_end):
    assert digest(write("names.txt", line_end.join(NAMES).encode(encoding))) == digest(NAMES)


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("什么值得买 5", "什么值得买"),
        ("什么值得买 5 nz", "什么值得买"),
        ("什么值得买 nz 1024 n 1", "什么值得买"),
        ("什么值得买,nz,1", "什么值得买"),
        ("Edu Trust认证 2000", "Edu Trust认证"),
        ("小米 14\t", "小米 14"),
        ("Just Eat\t12\tORG", "Just Eat"),
        ("iPhone 3 nz", "iPhone"),
        ('"Acme, Inc."', "Acme, Inc."),
        ("\ufeffJust\u00a0Eat\u200b", "Just Eat"),
    ],
)
def test_a_dictionarys_frequency_and_tag_are_no_part_of_the_name(write, line, name):
    assert digest(write("names.txt", f"Ana\n{line}\n")) == digest(["Ana", name])
    assert digest(["Ana", name]) != digest(["Ana"])


def test_any_iterable_will_do():
    assert digest(name for name in NAMES) == digest(set(NAMES)) == digest([*NAMES, ""])


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("Just Eat", "Just Eat: cannot be read as a file of names.*as a list"),
        (b"Just Eat", "a list of strings or a file's path"),
        (["Ana", float("nan")], "names, item 1: a name is a string"),
        (["x" * 201], "names, item 0: .* the limit is 200"),
    ],
)
def test_what_is_no_list_of_names_is_refused(source, message):
    with pytest.raises(SrlError, match=message):
        name_lists.read(source)


def test_a_file_in_another_encoding_is_refused_with_its_line(write):
    with pytest.raises(SrlError, match="names.txt:3: this is not UTF-8"):
        name_lists.read(write("names.txt", "\n".join(NAMES).encode("gbk")))
