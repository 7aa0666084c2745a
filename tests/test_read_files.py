import io
import json
import os
import sys

import pytest

from spacy_topicseg.core.errors import TopicsegError
from spacy_topicseg.readers.encoding import decode
from spacy_topicseg.readers.files import list_files, read, read_all

WESTERN = "It’s a “naïve” plan for the café – £5 a jar, and the rest of the honey is sold at the market.\r\n"
FRENCH = "L’été, les abeilles récoltent le nectar et le déposent à l’intérieur de la ruche, près des réserves.\r\n"
RUSSIAN = "Пчёлы собирают нектар весной и летом, а зимой остаются в улье и ждут тепла.\n"
SIMPLIFIED = "朱镕基访问了上海。蜜蜂在春天采蜜，冬天留在蜂巢里。\n"
TRADITIONAL = "臺灣的天氣很好。蜜蜂在春天採蜜，冬天留在蜂巢裡。\n"
MARKED = ["utf-8", "utf-8-sig", "utf-16", "utf-32"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("text", "encodings"),
    [
        (WESTERN, ["utf-16-le", "utf-16-be"]),
        (FRENCH, ["cp1252"]),
        ("Die Größe der Völker hängt davon ab, wie früh die Bäume blühen und wie süß der Nektar ist.\n", ["cp1252"]),
        (SIMPLIFIED, ["gbk", "gb18030"]),
        (TRADITIONAL, ["big5", "gbk"]),
        ("我們住在深水埗的屋邨，每天到鰂魚涌上班，放假的時候就去郊外看蜜蜂採蜜。\n", ["big5hkscs"]),
        ("蜜蜂很可爱 🐝，一罐蜂蜜 5 €。", ["gb18030"]),
        (RUSSIAN, ["cp1251", "koi8-r"]),
        ("꿀벌은 봄과 여름에 꽃에서 꿀을 모으고 겨울에는 벌집 안에서 지냅니다.\n", ["cp949"]),
        ("ミツバチは春と夏に花から蜜を集め、冬は巣の中で過ごします。\n", ["cp932", "euc_jp"]),
        ("Pszczoły zbierają nektar wiosną, a jesienią śpią w ulu i czekają, aż będzie cieplej.\n", ["cp1250"]),
        ("Arılar ilkbaharda çiçeklerden bal özü toplar, kışın ise kovanda soğuğun geçmesini bekler.\n", ["cp1254"]),
    ],
)
def test_the_encoding_is_told_from_the_bytes(text, encodings):
    assert [each for each in [*encodings, *MARKED] if decode((text * 3).encode(each)) != text * 3] == []


@pytest.mark.parametrize("text", ["Café", "20 °C", "Wait…", "你好", "Hello 世界 ok"])
def test_a_few_characters_of_unicode_are_read(text):
    assert [decode(text.encode(encoding)) for encoding in MARKED] == [text] * len(MARKED)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("after", [" ", "。"])
def test_utf_16_is_read_where_a_run_of_characters_has_only_the_bytes_of_ascii(after, encoding):
    run = "我天天在山上" * 4
    assert run.encode("utf-16-le").isascii()
    for length in range(10, len(run) + 1):
        text = f"A page {run[:length]}{after}" + "Bees fly far for nectar.\n" * 40
        assert decode(text.encode(encoding)) == text


def read_bytes(folder, data, name="a.txt", **settings):
    (folder / name).write_bytes(data)
    return read(folder / name, **settings).text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("20 °C", "cp1252"), (WESTERN, "cp1252"), ("Bees fly far for nectar. " * 30 + "So says Wałęsa.", "cp1250")],
)
def test_where_the_bytes_do_not_tell_the_encoding_is_asked_for(tmp_path, text, encoding):
    with pytest.raises(TopicsegError, match=r"a\.txt: the byte 0x\w\w at offset \d+ is not utf-8: give the encoding"):
        read_bytes(tmp_path, text.encode(encoding))
    assert read(tmp_path / "a.txt", encoding=encoding).text == text


@pytest.mark.parametrize("text", [WESTERN, FRENCH, RUSSIAN, SIMPLIFIED])
@pytest.mark.parametrize(
    ("name", "frame"),
    [
        ("a.txt", "%s"),
        ("a.txt", "\ufeff%s"),
        ("a.srt", "1\n00:00:01,000 --> 00:00:02,000\n%s"),
        ("a.vtt", "WEBVTT\n\n00:01.000 --> 00:02.000\n%s"),
        ("a.json", '{"segments": [{"start": 0.5, "end": 1.5, "text": "%s"}]}'),
        ("a.jsonl", '{"text": "%s"}'),
        ("a.html", "<!doctype html><meta charset=utf-8><p>%s"),
    ],
)
def test_a_stray_byte_is_named_and_utf_8_reads_the_rest(tmp_path, text, name, frame):
    data = (frame % f"{text.strip()} # {text.strip()}").encode()
    with pytest.raises(TopicsegError, match=rf"the byte 0xE9 at offset {data.index(b'#')} is not utf-8"):
        read_bytes(tmp_path, data.replace(b"#", b"\xe9"), name)
    with pytest.warns(UserWarning, match=rf"{name}.* 0xE9"):
        assert read(tmp_path / name, encoding="utf-8").text == f"{text.strip()} \ufffd {text.strip()}"


def test_a_bad_byte_spoils_only_its_own_row(tmp_path):
    good = json.dumps({"text": FRENCH}, ensure_ascii=False).encode()
    (tmp_path / "a.jsonl").write_bytes(b"\n".join([good, b'{"text": "\xfcber"}', good]))
    errors = []
    assert [each.text for each in read_all(tmp_path, on_error=errors.append)] == [FRENCH] * 2
    assert len(errors) == 1
    assert "a.jsonl, line 2: the byte 0xFC" in str(errors[0])


@pytest.mark.parametrize("text", ["id,state\n1,\x1b[31mfailed\x1b[0m\n", "a\x1fb\x1ec\x1fd", "Bees fly.\x1a"])
def test_control_characters_do_not_make_text_binary(tmp_path, text):
    assert read_bytes(tmp_path, text.encode(), "a.csv") == text


@pytest.mark.parametrize("declared", ["utf-8", "iso-8859-1", "windows-1252", "koi8-r", "utf-16", "nonsense"])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [(SIMPLIFIED, "gbk"), ("臺灣的天氣很好", "big5"), ("蜜蜂", "utf-8"), (FRENCH, "cp1252"), (RUSSIAN, "cp1251")],
)
def test_a_wrong_declaration_is_ignored(tmp_path, text, encoding, declared):
    assert read_bytes(tmp_path, f'<meta charset="{declared}"><p>{text}</p>'.encode(encoding), "a.html") == text.strip()


def test_too_few_words_under_a_wrong_declaration_are_refused(tmp_path):
    with pytest.raises(TopicsegError, match="give the encoding"):
        read_bytes(tmp_path, '<meta charset="iso-8859-1"><p>朱镕基访问了上海。</p>'.encode("gbk"), "a.html")


@pytest.mark.parametrize(("declared", "encoding"), [("gb2312", "utf-8"), ("big5", "utf-8"), ("gb2312", "gbk")])
def test_a_chinese_page_that_outgrew_its_declaration(tmp_path, declared, encoding):
    (tmp_path / "a.html").write_bytes(f'<meta charset="{declared}"><p>{SIMPLIFIED}</p>'.encode(encoding))
    assert read(tmp_path / "a.html").text == SIMPLIFIED.strip()


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("Pszczoły są miłe", "iso-8859-2"), ("5 €", "iso-8859-15"), ("It’s a café", "windows-1252"), ("蜜蜂", "gb2312")],
)
def test_a_declaration_settles_what_the_bytes_leave_open(tmp_path, text, encoding):
    assert read_bytes(tmp_path, f'<meta charset="{encoding}"><p>{text}'.encode(encoding), "a.html") == text


def test_an_encoding_must_be_one_of_text():
    with pytest.raises(TopicsegError, match="unknown encoding"):
        decode(b"text", "base64")


@pytest.mark.parametrize("name", ["no extension", "蜜蜂.TXT", "wrong.html", "wrong.md", "wrong.pdf", "wrong.srt"])
@pytest.mark.parametrize(
    ("content", "text"),
    [
        ("<!DOCTYPE html><p>Bees fly.</p>", "Bees fly."),
        ("1\n00:00:01,000 --> 00:00:02,000\nBees fly.\n", "Bees fly."),
        ('{"text": "Bees fly."}\n', "Bees fly."),
        ("Bees fly.\r\n", "Bees fly.\r\n"),
        ('{"text"} is a set.\nBees fly.', '{"text"} is a set.\nBees fly.'),
        ("", ""),
    ],
)
def test_the_format_is_told_from_the_content(tmp_path, name, content, text):
    (tmp_path / name).write_bytes(content.encode())
    assert read(tmp_path / name).text == text


def test_tags_in_a_text_file_stay_text(tmp_path):
    (tmp_path / "a.txt").write_text("<script>alert(1)</script> is a tag.")
    assert read(tmp_path / "a.txt").text == "<script>alert(1)</script> is a tag."


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\n\n"])
def test_json_lines(tmp_path, encoding, line_end):
    rows = [{"text": "a" * 70_000}, {"id": 7, "text": "蜜蜂在春天采蜜。"}, {"id": "x", "text": ""}]
    path = tmp_path / "rows.jsonl"
    path.write_bytes(line_end.join(json.dumps(row, ensure_ascii=False) for row in rows).encode(encoding))
    expected = [(f"{path}:1", "a" * 70_000), ("7", "蜜蜂在春天采蜜。"), ("x", "")]
    given = None if encoding.startswith("utf") else encoding  # JSON is Unicode, unless the user knows better
    assert [(document.id, document.text) for document in read_all(path, encoding=given)] == expected
    with pytest.raises(TopicsegError, match="read_all"):
        read(path, encoding=given)


@pytest.mark.parametrize("indent", [None, 2])
def test_rows_in_an_array_or_one_after_another(tmp_path, indent):
    rows = [{"text": "a"}, {"text": "b", "segments": [{"start": 0, "end": 1, "text": "offsets, not times"}]}]
    (tmp_path / "a.json").write_text(json.dumps(rows, indent=indent))
    (tmp_path / "b.json").write_text("\n".join(json.dumps(row, indent=indent) for row in rows))
    assert [document.text for document in read_all(tmp_path)] == ["a", "b", "a", "b"]


def test_bad_files_and_rows_are_named_and_the_rest_is_read(tmp_path):
    (tmp_path / "a.bin").write_bytes(bytes(range(256)) * 4)
    (tmp_path / "b.jsonl").write_text('{"text": \n{"text": "one"}\n{"body": ""}\n{"text": 5}\n' + "[" * 100_000)
    (tmp_path / "c.txt").symlink_to(tmp_path / "missing")
    (tmp_path / "d.txt").write_text("two")
    errors = []
    assert [document.text for document in read_all(tmp_path, on_error=errors.append)] == ["one", "two"]
    expected = [
        "a.bin: this is a binary file",
        "b.jsonl, line 1: bad JSON",
        'b.jsonl, line 3: no "text" field',
        'b.jsonl, line 4: the "text" field is not a string',
        "b.jsonl, line 5: the JSON is nested",
        "c.txt: No such file",
    ]
    assert all(part in str(error) for part, error in zip(expected, errors, strict=True))
    with pytest.raises(TopicsegError, match=r"a\.bin"):
        list(read_all(tmp_path))


def test_a_fault_in_a_parser_is_named_and_the_rest_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr("spacy_topicseg.readers.html.parse_html", lambda *_, **__: 1 / 0)
    (tmp_path / "a.html").write_text("<p>one")
    (tmp_path / "b.txt").write_text("two")
    errors = []
    assert [document.text for document in read_all(tmp_path, on_error=errors.append)] == ["two"]
    assert "a.html: unexpected ZeroDivisionError" in str(errors[0])


def test_a_folder_is_walked_in_order_without_what_is_not_a_document(tmp_path):
    for name in ["b.html", "a/z.md", ".git/config", ".DS_Store", "~$c.docx", "b_files/ad.js"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "a/loop").symlink_to(tmp_path)
    if hasattr(os, "mkfifo"):
        os.mkfifo(tmp_path / "pipe")
    assert list_files(tmp_path) == [tmp_path / "a/z.md", tmp_path / "b.html"]


@pytest.mark.parametrize(
    ("include", "exclude", "expected"),
    [
        ("*.md", (), "a.md drafts/c.md old/drafts/d.MD"),
        ((), "drafts", "a.md b.txt old/e.txt"),
        (["*.txt", "drafts/*"], ["old/"], "b.txt drafts/c.md"),
        ("old/**/*.md", (), "old/drafts/d.MD"),
    ],
)
def test_patterns_choose_among_a_folders_files(tmp_path, include, exclude, expected):
    for name in ["a.md", "b.txt", "drafts/c.md", "old/drafts/d.MD", "old/e.txt"]:
        (tmp_path / name).parent.mkdir(exist_ok=True, parents=True)
        (tmp_path / name).write_text(name)
    assert [each.text for each in read_all(tmp_path, include=include, exclude=exclude)] == expected.split()


def test_standard_input_is_streamed(monkeypatch):
    stream = io.BytesIO(b'{"text": "Bees fly."}\n' * 50_000)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(stream))
    assert next(read_all("-")).text == "Bees fly."
    assert stream.tell() < 200_000


def test_a_file_beyond_the_limit_is_refused(tmp_path):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.write(b"Bees fly. " * 10_000)
        file.truncate(300 * 2**20)
    with pytest.raises(TopicsegError, match=r"huge\.txt: .* 256 MiB"):
        read(tmp_path / "huge.txt")
