from email.message import EmailMessage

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
        ("Content-Type: multipart/mixed\n\nHello", "no boundary"),
        ("Content-Type: message/rfc822\n\n" * 2000, "nested too deeply"),
    ],
    ids=["encrypted", "damaged", "deep"],
)
def test_a_message_that_cannot_be_read_says_why(tmp_path, content, cause):
    (tmp_path / "a.eml").write_text(f"Subject: Hi\nFrom: a@example.org\n{content}")
    with pytest.raises(TopicsegError, match=rf"a\.eml: .*{cause}"):
        read(tmp_path / "a.eml")
