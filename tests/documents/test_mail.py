from email.message import EmailMessage

import pytest

from tests.documents.samples import blocks_of, cite, passages_of

HEADERS = ["Subject: Café keys", "From: Ada <ada@harbour.example>"]


def message(body, **how):
    mail = EmailMessage()
    for header in HEADERS:
        mail.add_header(*header.split(": "))
    mail.set_content(body, **how)
    return mail


@pytest.mark.parametrize("charset", ["utf-8", "iso-8859-1"])
@pytest.mark.parametrize(
    ("encoding", "line"), [("8bit", 10), ("quoted-printable", 7), ("base64", 7)]
)
def test_headers_and_body(encoding, line, charset, tmp_path):
    mail = message("The café is shut.\n\n> Who has\n> the keys?\n", cte=encoding, charset=charset)
    passages = passages_of(tmp_path, "a.eml", bytes(mail).replace(b"\n", b"\r\n"))
    assert blocks_of(passages) == [*HEADERS, "The café is shut.", "Who has the keys?"]
    assert passages[0].heading == "Café keys"
    assert cite(passages, "Ada")["line"] == 2
    assert cite(passages, "the keys") == {
        "line": line,
        "section": "",
        "context": "Who has the keys?",
    }


def test_an_html_body_is_read_and_an_attachment_named(tmp_path):
    mail = message("<p>Come at <b>noon</b>.</p>", subtype="html")
    mail.add_attachment(b"\0" * 20_000, "application", "pdf", filename="map.pdf")
    blocks = blocks_of(passages_of(tmp_path, "a.eml", bytes(mail)))
    assert blocks == [*HEADERS, "Attachment: map.pdf", "Come at noon."]


def test_a_body_in_two_forms_is_read_once(tmp_path):
    mail = message("Come at noon.")
    mail.add_alternative("<p>Come at noon.</p>", subtype="html")
    assert blocks_of(passages_of(tmp_path, "a.eml", bytes(mail))) == [*HEADERS, "Come at noon."]


def test_an_empty_plain_form_gives_way_to_the_html(tmp_path):
    mail = message("")
    mail.add_alternative("<p>Come at noon.</p>", subtype="html")
    assert blocks_of(passages_of(tmp_path, "a.eml", bytes(mail))) == [*HEADERS, "Come at noon."]


def test_the_text_goes_on_after_a_picture(tmp_path):
    mail = message("Here is the quay.", cte="base64")
    mail.add_attachment(b"\0", "image", "png", disposition="inline")
    mail.add_attachment("Come at noon.", disposition="inline")
    mail.add_attachment("An attached note.")
    content = bytes(mail)
    passages = passages_of(tmp_path, "a.eml", content)
    assert blocks_of(passages) == [*HEADERS, "Here is the quay.", "Come at noon."]
    assert cite(passages, "noon")["line"] == 1 + content.splitlines().index(b"Come at noon.")
