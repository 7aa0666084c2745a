from base64 import b64encode
from email.message import EmailMessage
from email.mime.image import MIMEImage
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText

import pytest

from spacy_topicseg import TopicsegError, chunk, read, read_all

BODY = "La fête du port a lieu samedi, et le ferry partira une heure plus tôt que d’habitude."
HEAD = "Fête du port\n\nFrom: a@example.org\nTo: b@example.org"


def message(**settings):
    mail = EmailMessage()
    mail["Subject"], mail["From"], mail["To"] = "Fête du port", "a@example.org", "b@example.org"
    mail.set_content(BODY, **settings)
    return mail


@pytest.mark.parametrize("name", ["a.eml", "a.txt"])
@pytest.mark.parametrize(("charset", "cte"), [("utf-8", "base64"), ("cp1252", "quoted-printable"), ("utf-8", "8bit")])
def test_a_message_is_decoded(tmp_path, name, charset, cte):
    (tmp_path / name).write_bytes(bytes(message(charset=charset, cte=cte)))
    document = read(tmp_path / name)
    assert document.text == f"{HEAD}\n\n{BODY}"
    assert chunk(document, 500)[0].headings == ["Fête du port"]


def test_alternatives_are_read_once_and_attachments_are_named(tmp_path):
    mail = message()
    mail.add_alternative(f"<p>{BODY}</p>", subtype="html")
    mail.add_attachment(bytes(3000), "application", "pdf", filename="plan.pdf")
    (tmp_path / "a.eml").write_bytes(bytes(mail))
    assert read(tmp_path / "a.eml").text == f"{HEAD}\n\n{BODY}\n\nAttachment: plan.pdf"


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r"])
def test_a_mailbox_gives_each_message(tmp_path, line_end):
    one = b"From a@example.org Sat Jan  3 01:05:34 2026\n" + bytes(message()) + b"\n"
    (tmp_path / "a.mbox").write_bytes(one.replace(b"\n", line_end) * 2)
    assert [each.text for each in read_all(tmp_path / "a.mbox")] == [f"{HEAD}\n\n{BODY}"] * 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Content-Type: application/pkcs7-mime\n\nAAAA", "encrypted"),
        (
            "Content-Type: application/pkcs7-mime\nContent-Transfer-Encoding: base64\n\nMIAGCSqGSIb3DQEHAqCA",
            "its signature",
        ),
        ("Content-Type: multipart/mixed\n\nHello", "no boundary"),
        ("Content-Type: message/rfc822\n\n" * 2000, "nested too deeply"),
        ("Content-Transfer-Encoding: base64 \n\nSGVsb", "cut off"),
        ("An odd header: 1\nContent-Transfer-Encoding: base64\n\nSGVs", "among its headers"),
    ],
    ids=["encrypted", "signed", "damaged", "deep", "cut off", "odd header"],
)
def test_a_message_that_cannot_be_read_says_why(tmp_path, content, cause):
    (tmp_path / "a.eml").write_text(f"Subject: Hi\nFrom: a@example.org\n{content}")
    with pytest.raises(TopicsegError, match=rf"a\.eml: .*{cause}"):
        read(tmp_path / "a.eml")


def read_raw(folder, content, **settings):
    (folder / "a.eml").write_bytes(b"From: a@example.org\nMIME-Version: 1.0\n" + content)
    return read(folder / "a.eml", **settings)


@pytest.mark.parametrize(
    ("label", "data", "text"),
    [
        ("windows-1252", "Grüße aus Köln".encode(), "Grüße aus Köln"),
        ("gb2312", "蜜蜂".encode(), "蜜蜂"),
        ("gb2312", "劉喆的報告".encode("gbk"), "劉喆的報告"),
        ("iso-8859-1", "It’s Jörg".encode("cp1252"), "It’s Jörg"),
        ("windows-874", "ผึ้ง".encode("cp874"), "ผึ้ง"),
        ("ks_c_5601-1987", "꿀벌".encode("cp949"), "꿀벌"),
        ("ISO-2022-JP", b'\x1b$B-"|b66\x1b(I1\x1b(B', "②髙橋ｱ"),
        ("iso-8859-1", "Ø 5 mm, ½ l".encode("latin-1"), "Ø 5 mm, ½ l"),
        ("utf-7", b"Caf+AOk", "Café"),
        ("x-unknown", BODY.encode(), BODY),
    ],
)
def test_bodies_and_headers_are_read_under_the_labels_that_mailers_give(tmp_path, label, data, text):
    word = b"=?%b?B?%b?=" % (label.encode(), b64encode(data))
    document = read_raw(
        tmp_path, b"Subject: Re: %b\nContent-Type: text/plain; charset=%b\n\n%b" % (word, label.encode(), data)
    )
    assert document.text == f"Re: {text}\n\nFrom: a@example.org\n\n{text}"


def test_a_stray_byte_in_a_message_is_named_and_the_encoding_reads_it(tmp_path):
    content = b"Subject: =?koi8-r?Q?=F0=DE=C5=CC=C1?=\nContent-Type: text/plain; charset=utf-8\n\nF\xc3\xaate \xe9"
    with pytest.raises(TopicsegError, match="0xE9"):
        read_raw(tmp_path, content)
    with pytest.warns(UserWarning, match="0xE9"):
        assert read_raw(tmp_path, content, encoding="utf-8").text == "Пчела\n\nFrom: a@example.org\n\nFête \ufffd"


@pytest.mark.parametrize(
    ("header", "shown"),
    [
        (b"To: =?utf-8?q?Bo=0D=0AEk?= <b@example.org>", "To: Bo Ek <b@example.org>"),
        (b"To: <", "To: <"),
        (b"To: J\xc3\xb6rg,\n Bo", "To: Jörg, Bo"),
        (b"Date: 3 Jan 2026 10:00 -88888888888888888888", "Date: 3 Jan 2026 10:00 -88888888888888888888"),
    ],
)
def test_an_odd_header_costs_nothing(tmp_path, header, shown):
    assert read_raw(tmp_path, header + b"\n\nHello").text == f"From: a@example.org\n{shown}\n\nHello"


@pytest.mark.parametrize(("html", "shown"), [('<img src="cid:1">', ""), ("<p>Code 4711</p>", "Code 4711\n\n")])
def test_an_alternative_that_lacks_most_of_the_text_hides_none(tmp_path, html, shown):
    mail = message()
    mail.add_alternative(html, subtype="html")
    (tmp_path / "a.eml").write_bytes(bytes(mail))
    assert read(tmp_path / "a.eml").text == f"{HEAD}\n\n{shown}{BODY}"


@pytest.mark.parametrize("subtype", ["mixed", "related"])
def test_the_text_goes_on_after_an_inline_picture(tmp_path, subtype):
    picture = MIMEImage(b"", "png", name="map.png")
    rich = MIMEMultipart(
        subtype, _subparts=[MIMEText("<p>The <b>map</b>.", "html"), picture, MIMEText("<p>Go.", "html")]
    )
    mail = MIMEMultipart("alternative", _subparts=[MIMEText("The map. Go."), rich])
    (tmp_path / "a.eml").write_bytes(bytes(mail))
    assert read(tmp_path / "a.eml").text == "The map.\n\nAttachment: map.png\n\nGo."


def test_flowed_lines_are_joined_in_quotes_too(tmp_path):
    content = (
        b"Content-Type: text/plain; Format=Flowed; DELSP=YES\n\n> Is the fer \n> ry late?\n\n From  \nsix.\n-- \nBo"
    )
    assert read_raw(tmp_path, content).text.endswith("\n\n> Is the ferry late?\n\nFrom six.\n-- \nBo")


def test_a_mailbox_gives_back_a_line_that_it_quoted(tmp_path):
    (tmp_path / "a.mbox").write_text("From a Sat Jan  3 01:05:34 2026\nFrom: a\nTo: b\n\n>From six on.\n")
    assert read(tmp_path / "a.mbox").text.endswith("\n\nFrom six on.")
