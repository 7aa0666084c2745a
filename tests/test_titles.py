import re
from itertools import accumulate, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_topicseg import Document, read, segment
from spacy_topicseg.core.document import Timing
from spacy_topicseg.readers.markdown import parse_markdown
from spacy_topicseg.titles import label_subtopics, label_topics

SOLAR = "A solar panel turns light into power. The solar panels sit on a roof, and a solar panel lasts for decades.\n\n"
WIND = "A wind turbine turns air into power. The wind turbines stand at sea, where a wind turbine has room.\n\n"


def tile(parts):
    return list(pairwise([0, *accumulate(map(len, parts))]))


def describe(document, topics, subtopics):
    outer = label_topics(document, topics)
    return outer, label_subtopics(document, topics, outer, subtopics)


def labels(*parts, parse=Document):
    """Of the parts, each taken as a topic."""
    return describe(parse("".join(parts)), tile(parts), tile(parts))[0]


def titles(*parts, parse=Document):
    return [label.title for label in labels(*parts, parse=parse)]


def everything(found):
    return " ".join(text for label in found for text in (label.title, *label.keywords)).lower()


def test_a_title_is_the_phrase_that_sets_a_topic_apart():
    solar, wind = labels(SOLAR, WIND)
    assert (solar.title, wind.title) == ("Solar panels", "Wind turbines")
    assert solar.keywords[0] == "solar panels"
    assert "roof" in solar.keywords
    assert len(solar.keywords) <= 5


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        (
            [
                "我们先说电动汽车。电动汽车的电池很贵，但是电动汽车很安静。",
                "那么高速铁路呢？高速铁路很快，大家都喜欢高速铁路。",
            ],
            ["电动汽车", "高速铁路"],
        ),
        (
            [
                "我們先說電動汽車。電動汽車的電池很貴，但是電動汽車很安靜。",
                "那麼高速鐵路呢？高速鐵路很快，大家都喜歡高速鐵路。",
            ],
            ["電動汽車", "高速鐵路"],
        ),
    ],
    ids=["simplified", "traditional"],
)
def test_chinese_titles_are_whole_words(parts, expected):
    assert titles(*parts) == expected


@pytest.mark.parametrize(
    ("opening", "topic", "subtopic"),
    [
        ("## **Solar** [panels](https://example.org) ##\n\n", "Solar panels", "Solar panels"),
        ("Solar\n-----\n\n", "Solar", "Solar"),
        ("# Energy\n\n", "Energy", "Energy"),
        ("---\nauthor: x\n---\n# Energy\n\n## Sun\n\n### Panels\n\n", "Sun", "Panels"),
        ("## Sun\n\n### Panels\n\n", "Sun", "Panels"),
        ("##\n\n", "Solar panels", "Solar panels"),
        ("```\ncode\n```\n\n## Late\n\n", "Solar panel", "Solar panel"),
    ],
)
def test_a_leading_heading_is_the_title(opening, topic, subtopic):
    parts = [opening + SOLAR, "## Wind\n\n" + WIND]
    topics, subtopics = describe(parse_markdown("".join(parts)), tile(parts), tile(parts))
    assert [label.title for label in topics] == [topic, "Wind"]
    assert [label.title for label in subtopics] == [subtopic, "Wind"]


def test_segment_titles_by_headings():
    topics = segment(parse_markdown(f"# Sun\n\n{SOLAR}# Wind\n\n{WIND}"))
    assert [(topic.title, topic.keywords[0]) for topic in topics] == [
        ("Sun", "solar panels"),
        ("Wind", "wind turbines"),
    ]


def test_fillers_speakers_and_sound_marks_are_left_out():
    found = labels(
        "Maria Lopez: Um, yeah, so, uh, the the budget budget, okay, like the travel budget. [Music]\n"
        "Tom: Yeah, Maria, I mean the travel budget is, um, kind of small, Maria.\n",
        "Maria Lopez: Okay, Tom, um, the office move. [Music]\nTom: Uh-huh, Maria, yeah, the office move, you know.\n",
    )
    assert [label.title for label in found] == ["Travel budget", "Office move"]
    assert set(everything(found).split()) <= {"travel", "budget", "small", "office", "move"}


def test_chinese_fillers_and_speakers_are_left_out():
    found = labels(
        "王小明：嗯，那个，就是预算，对，预算的问题。\n李华：啊，王小明，这个预算。\n",
        "王小明：然后呢，办公室。\n李华：嗯嗯，办公室。\n",
    )
    assert [label.keywords for label in found] == [["预算"], ["办公室"]]


def test_captions_in_capitals_get_a_calm_title():
    text = ">> JUAREZ: THE TRANSIT PLAN IS READY. WE VOTE ON THE TRANSIT PLAN."
    assert titles(text, parse=lambda text: Document(text, times=(Timing(0, 0, 5),))) == ["Transit plan"]


def test_code_addresses_and_markup_are_left_out():
    text = (
        "```\nzebra stripes\nzebra stripes\n```\n\nSee [the roof](zebra.html), `zebra` or https://zebra.org/zebra. "
        + SOLAR
    )
    assert "zebra" not in everything(labels(text, parse=parse_markdown))


def test_cited_authors_are_left_out():
    assert titles("Reads were mapped (Trapnell et al., 2009; Trapnell et al., 2012).") == ["Reads"]


def test_names_keep_their_spelling():
    assert titles("We sell the iPhone. The iPhone is small. ", "It is from NASA. So is NASA's. ") == ["iPhone", "NASA"]


def test_neighbours_differ_even_when_their_text_does_not():
    assert len(set(titles(SOLAR, SOLAR, SOLAR))) == 3
    assert titles("Bees. ", "Bees. ", "Bees. ") == ["Bees", "Bees (2)", "Bees (3)"]
    assert titles(SOLAR, "# Solar panels\n\n" + WIND, parse=parse_markdown)[0] != "Solar panel"


def test_subtopics_do_not_repeat_their_topic():
    (topic,), subtopics = describe(Document(SOLAR + WIND), tile([SOLAR + WIND]), tile([SOLAR, WIND]))
    assert topic.title not in [label.title for label in subtopics]


def test_a_topic_with_no_phrase_takes_its_first_words():
    assert [each[:2] for each in labels("and so it was that we were all there", "\n\n42")] == [
        ("And so it was that we", []),
        ("42", []),
    ]


PARTS = st.lists(
    st.sampled_from([SOLAR, "Bees. ", "蜜蜂。", "um ", "```\nx\n```\n", "\n", "Tom: ", "\ud83d"]) | st.text(),
    min_size=1,
)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(PARTS.map("".join).filter(bool), min_size=1, max_size=6), st.integers(1, 3))
def test_titles_are_one_line_and_never_empty_or_repeated(parts, group):
    subtopics = tile(parts)
    topics = tile(["".join(parts[at : at + group]) for at in range(0, len(parts), group)])
    for found, spans in zip(describe(Document("".join(parts)), topics, subtopics), (topics, subtopics), strict=True):
        assert len(found) == len(spans)
        assert all(label.title.strip() and len(label.title.splitlines()) == 1 for label in found)
        assert all(before.title != after.title for before, after in pairwise(found))
        assert spans is subtopics or len({label.title for label in found}) == len(found)


def test_a_title_does_not_end_in_a_past_participle():
    assert titles("The horse domesticated early. The horse domesticated slowly, on the steppe.") == ["Horse"]


@pytest.mark.parametrize(
    ("expected", "text"),
    [
        (
            "Wärmepumpe",
            "Ich habe eine Wärmepumpe. Nicht alle mögen sie, aber die Wärmepumpe heizt gut.",
        ),
        ("Bomba de calor", "Yo tengo una bomba de calor. No es barata, pero la bomba de calor calienta toda la casa."),
        (
            "Pompe à chaleur",
            "Nous avons une pompe à chaleur. Elle est chère, mais la pompe à chaleur chauffe très bien.",
        ),
        ("Pompa di calore", "Io ho una pompa di calore. Non costa poco, ma la pompa di calore scalda tutta la casa."),
        ("Bomba de calor", "Eu tenho uma bomba de calor. Não é barata, mas a bomba de calor aquece muito bem a casa."),
        ("Тепловой насос", "У нас есть тепловой насос. Он не дешёвый, но тепловой насос очень хорошо греет."),
        ("ヒートポンプ", "うちにはヒートポンプがあります。それは高いですが、ヒートポンプはとても暖かいです。"),
        ("히트펌프", "우리는 히트펌프를 씁니다. 그것은 비싸지만 히트펌프는 아주 따뜻합니다."),
    ],
    ids=["de", "es", "fr", "it", "pt", "ru", "ja", "ko"],
)
def test_each_language_has_its_own_stop_words_phrases_and_capitals(expected, text):
    assert titles(text) == [expected]


@pytest.mark.parametrize(
    "aside",
    [
        "Write to zebra@zebra.org or to zebra@zebra.org.",
        "Photo: Zebra Pictures",
        "Zebra Pictures / Getty Images",
        "See www.zebra.com/zebra and zebra.com.",
        "Voil&agrave; d&eacute;j&agrave;, &zebra; &zebra;.",
        "1984. 1984, 1984 and 3.14.",
    ],
)
def test_no_address_credit_entity_or_number_is_a_title_or_keyword(aside):
    found = everything(labels(f"{aside}\n\n{SOLAR}", parse=parse_markdown))
    assert found.startswith("solar panel")
    assert not re.search(r"zebra|agrave|eacute|pictures|\d", found)


@pytest.mark.parametrize("label", ["Émile van Quill:", "[Émile van Quill]:", "(speaker 0)"])
def test_no_speaker_of_captions_is_in_a_title(tmp_path, label):
    name = "Quill" if "Quill" in label else "So"
    lines = [f"{label} {name} here.", f"{label} It is the roof.", f"BO: {name}, {name}! The roof?"]
    cues = (f"00:0{at}.000 --> 00:0{at + 1}.000\n{line}\n\n" for at, line in enumerate(lines))
    (tmp_path / "a.vtt").write_text("WEBVTT\n\n" + "".join(cues), "utf-8")
    assert everything(segment(read(tmp_path / "a.vtt"))) == "roof roof"


def test_a_common_heading_need_not_be_in_the_text():
    parts = [
        "Ada Quill (1901 to 1975) was a painter from Leeds, known for her large canvases of northern harbours.\n\n",
        "Quill was born in Leeds, the second daughter of a weaver and his wife. Her father died when she was six, and "
        "the family moved to York. She attended the grammar school there, and graduated from the college in 1922. "
        "As a child she lived with her mother, her two brothers and an uncle, who paid for her education.\n\n",
        "Her first exhibition opened in London in 1930. Critics praised the harbour paintings, and the national "
        "gallery bought two of them. She taught at the academy until she retired in 1966.",
    ]
    assert titles(*parts)[1].startswith("Early life")
