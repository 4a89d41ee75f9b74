from irbidaf.documents.citations import DocumentExample, Source, answer_and_cite
from irbidaf.documents.reading import read_text_document
from irbidaf.text.examples import Example

FILE = "# Mill\n\nIt is **old**. Edith built it.\n"


def test_details_from_documents_are_cited_as_the_answers_are():
    (other,), (passage,) = read_text_document("Rain.", "a.md"), read_text_document(FILE, "b.md")
    example = DocumentExample.of(Example(), [Source("a.md", other), Source("b.md", passage)])
    at = passage.text.index("Edith")
    prediction = {
        "answers": [{"text": "Edith", "passage": 1, "start": at, "end": at + 5}],
        "token_offsets": [[at, at + 5]],
        "reread": [{"passage": 1, "start": at, "end": len(passage.text)}],
    }
    (cited,) = answer_and_cite(lambda _: [prediction], [example])
    (sentence,) = cited["reread"]
    assert cited["passage_text"][at : at + 5] == "Edith"
    assert sentence["text"] == FILE[sentence["start"] : sentence["end"]] == "Edith built it."
    assert (sentence["file"], sentence["line"], sentence["passage"]) == ("b.md", 3, 0)
