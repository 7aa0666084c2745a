"""Titles say something, name nobody who speaks, have whole words, and depend on nearby text only."""

import re
from itertools import accumulate, pairwise
from pathlib import Path
from random import Random

import pytest

from spacy_topicseg import read, segment
from spacy_topicseg.inference.features.table import bundled_table
from spacy_topicseg.readers.markdown import parse_markdown
from spacy_topicseg.readers.plain import parse_plain
from spacy_topicseg.titles import batches, label_topics
from spacy_topicseg.titles.grammar import grammar_of

SAMPLES = Path(__file__).parents[1] / "assets/sample/en"
ROOF = "The roof needs new tiles. Some tiles on the roof are cracked, and rain comes through the roof.\n\n"


def labels(*parts, parse=parse_plain):
    return label_topics(parse("".join(parts)), list(pairwise([0, *accumulate(map(len, parts))])))


def titles(*parts, parse=parse_plain):
    return [label.title for label in labels(*parts, parse=parse)]


def words_in(found):
    return set(re.findall(r"\w+", " ".join(text for label in found for text in (label.title, *label.keywords)).lower()))


def test_a_lone_common_word_gives_way_to_a_phrase():
    text = (
        "The term starts on the day of signing. The term is one year. After that, the term is subject to automatic "
        "renewal. Either party may end the term by written notice, which also stops the automatic renewal."
    )
    (label,) = labels(text)
    assert label.keywords[0] == "term"
    assert len(label.title.split()) > 1


def test_a_stock_heading_is_not_given_to_text_of_another_kind():
    found = titles(
        "Thank you for bringing in your bicycle. We looked it over on the stand, and this is our estimate.\n\n",
        "The bicycle was built in 1987 and was first repaired in 1994. In 2003 the frame was welded after a crash, and "
        "in 2011 the fork was replaced. The old weld has now cracked, so the frame must be welded again.\n\n",
        'The term "personal data" means any information about a customer. The word "processing" refers to storing such '
        'data, and the name "workshop" means our company. We keep personal data for two years after a repair.\n\n',
    )
    assert "frame" in found[1].lower() or "weld" in found[1].lower()
    assert "personal data" in found[2].lower()


CHAT = (
    "Yeah, so we tried a few recipes last year, and the kitchen was a mess. My neighbour has a big oven, and the "
    "neighbour lent us some bowls. The kitchen smelled of flour for a week, and the oven was never cold.\n\n"
)


@pytest.mark.parametrize(
    ("opening", "title"),
    [
        ("Okay, let's talk about the price of rye bread. ", "Price of rye bread"),
        ("Now let's talk about how yeast makes dough rise. ", "How yeast makes dough rise"),
        ("So how does a sourdough starter work? ", "How does a sourdough starter work?"),
    ],
)
def test_the_announcement_or_question_that_opens_a_topic_is_its_title(opening, title):
    assert titles(ROOF, opening + CHAT, ROOF)[1] == title


@pytest.mark.parametrize(
    "opening",
    [
        "Hi, I'm Odile Farrow. Odile Farrow is how you find me, so look for Odile Farrow.\n\n",
        "my name is odile farrow and odile farrow is how you find me so look for odile farrow\n\n",
        "Today I'm joined by Odile Farrow. Odile Farrow knows it all, as Odile Farrow would.\n\n",
        "Thanks, Odile. Odile knows it all, as Odile would.\n\n",
        "So, Odile, what do you see? Odile knows it all, as Odile would.\n\n",
        "From: Odile Farrow <odile@example.org>\nTo: Bo\nSubject: Re: it\n\nOdile Farrow here. Ask Odile Farrow.\n\n",
        "On 3 May 2021, Odile Farrow wrote:\n\nOdile Farrow here. Ask Odile Farrow.\n\n",
        "odile: it is odile here\nfarrow: odile, odile, it is farrow\nodile: so it is\nfarrow: yes odile\n\n",
        "[10:01] <odile> it is odile here\n[10:02] <farrow> odile, odile, it is farrow\n\n",
        "Odile Farrow\n\nIt is Odile.\n\nBo Ash\n\nIt is Odile.\n\nOdile Farrow\n\nYes.\n\nBo Ash\n\nIt is Odile.\n\n",
    ],
    ids=["self", "captions", "guest", "thanks", "question", "header", "quote", "handle", "irc", "own line"],
)
def test_nobody_who_speaks_or_writes_is_in_a_title_or_keyword(opening):
    found = words_in(labels(opening + ROOF, "It was Odile who said so, yes, Odile. " + ROOF))
    assert "roof" in found
    assert not found & {"odile", "farrow"}


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Mein Name ist Odile Farrow. Odile Farrow ist nicht auf dem Dach, und das Dach ist auch nicht neu.", "farrow"),
        ("Меня зовут Ольга Ветрова. Ольга Ветрова знает, что это крыша и как она была сделана.", "ветрова"),
        ("大家好，我是王晓岚。王晓岚今天讲屋顶，王晓岚觉得屋顶很旧。", "王"),
    ],
    ids=["de", "ru", "zh"],
)
def test_a_spoken_name_is_left_out_in_other_languages(text, name):
    found = words_in(labels(text))
    assert found
    assert name not in " ".join(found)


def test_the_sender_of_a_mail_file_is_in_no_keyword(tmp_path):
    head = "From: Odile Farrow <odile@example.org>\nTo: bo@example.org\n\n"
    (tmp_path / "a.eml").write_text(f"{head}Odile Farrow here. Ask Odile Farrow. {ROOF}")
    assert not words_in(segment(read(tmp_path / "a.eml"))) & {"odile", "farrow"}


def test_a_name_is_no_title_even_where_nothing_else_is_said():
    assert titles("Odile: Yes, so it is.\nBo: Thanks, Odile.\nOdile: Yes.\n") == ["Yes, so it is. Thanks Yes."]


def test_a_word_that_is_also_a_name_and_a_person_who_is_the_subject_stay():
    assert "white" in words_in(labels("I'm Ann White. We use white paint, as white paint stays cool."))
    assert "timeout" in words_in(labels("timeout: 30\n\ntimeout: 60\n\nThe timeout is how long it waits."))
    assert "Farrow" in titles("Odile Farrow was a painter. Odile Farrow was born in 1901.")[0]


@pytest.mark.parametrize("gap", ["-\n", "-\r\n  ", "- ", "\xad", "\xad\n", "\u200b", "\ufffe", "\x02"])
def test_a_broken_word_is_mended(gap):
    assert titles(f"It is a racial classifica{gap}tion.") == ["Racial classification"]


def test_markup_and_cuts_leave_no_half_of_a_word():
    assert titles("It is a racial **classifica**tion.", parse=parse_markdown) == ["Racial classification"]
    assert titles("It is a low-\ncost contract.") == ["Low-cost contract"]
    assert "sourdo" not in words_in(labels("It is a sourdo", "ugh. " + ROOF))
    long = "So it is. " * 9998 + "It is a   classification."  # only its first 100,000 characters are read
    assert not any(word.startswith("classifica") and word != "classification" for word in words_in(labels(long)))


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("Mamy w domu coś, czego nie ma nikt. To jest pompa ciepła. Czy pompa ciepła jest już u was?", "Pompa ciepła"),
        ("Máme doma něco, co nikdo nemá. Je to tepelné čerpadlo. Je už tepelné čerpadlo i u vás?", "Tepelné čerpadlo"),
        (
            "Wij hebben een elektrische fiets. Het is niet veel, maar de elektrische fiets is van ons.",
            "Elektrische fiets",
        ),
        ("Bu bir ısı pompası ve çok iyi. Ama ısı pompası için ne gerekir, bunu hiç kimse bilmez.", "Isı pompası"),
        ("Chúng tôi có một máy bơm nhiệt. Đây là máy bơm nhiệt của chúng tôi và của các bạn.", "Máy bơm nhiệt"),
        ("यह एक सौर पैनल है। सौर पैनल के बारे में हम क्या कहते हैं? यह सौर पैनल हमारा है।", "सौर पैनल"),
        ("هذه هي الطاقة الشمسية التي لدينا. هل الطاقة الشمسية في كل مكان؟", "الطاقة الشمسية"),
    ],
    ids=["pl", "cs", "nl", "tr", "vi", "hi", "ar"],
)
def test_a_further_language_gets_a_phrase_between_stop_words(text, title):
    assert titles(text) == [title]


@pytest.mark.parametrize("lang", bundled_table().languages)
def test_every_supported_language_has_phrases_and_a_word_for_and(lang):
    assert grammar_of(lang).follows.any()
    assert "/" not in grammar_of(lang).pair


@pytest.fixture(scope="module")
def sections():
    """The sections of the sample articles, without their headings, as the topics of one long text."""
    texts = (file.read_text("utf-8") for file in sorted(SAMPLES.glob("*.md")))
    return [body.strip() + "\n\n" for text in texts for body in re.split("(?m)^#.*", text) if body.strip()]


@pytest.mark.parametrize("seed", range(3))
def test_an_inserted_paragraph_changes_hardly_any_title_far_from_it(sections, seed):
    rng = Random(seed)
    *parts, paragraph = rng.sample(sections, len(sections))
    before, at = titles(*parts), rng.randrange(1, 5)
    parts[at] += paragraph
    after = titles(*parts)
    far = [number for number in range(len(parts)) if abs(number - at) > 1]
    assert len(far) > 40
    assert sum(before[number] != after[number] for number in far) <= len(far) / 20
    assert len(set(after)) == len(after)


def test_titles_and_keywords_do_not_depend_on_the_batches(sections, monkeypatch):
    together = labels(*sections)
    monkeypatch.setattr(batches, "_BATCH_RANGES", 4)
    assert labels(*sections) == together
