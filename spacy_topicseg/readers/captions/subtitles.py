"""SubStation Alpha, TTML, and the HTML transcripts of Podcasting 2.0. Each parser's library is imported on use."""

import re
from collections.abc import Iterator
from typing import Any

from ...errors import TopicsegError
from .clock import CLOCK, seconds_of
from .joining import Caption
from .repeats import without_repeats
from .timed_lines import line_captions

_TTML_TIME = re.compile(rf"({CLOCK})(?::([\d.]++))?|(\d++(?:\.\d++)?)(h|m|s|ms|f|t)?")
_NOT_SAID = "text", "textContainer", "delimiter"  # values of tts:ruby


def substation_captions(text: str) -> list[Caption]:
    import pysubs2

    try:
        events = pysubs2.SSAFile.from_string(re.sub(r"\r\n?", "\n", text), "ass").get_text_events()
    except (ValueError, KeyError, pysubs2.Pysubs2Error) as error:
        raise TopicsegError(f"these subtitles are damaged: {error!s:.80}") from None
    captions, speaker = [], ""
    for event in events:
        said = [" ".join(line.split()) for line in event.plaintext.splitlines() if line.strip()]
        captions.append(Caption(event.start / 1000, event.end / 1000, [">>"] * (event.name != speaker) + said))
        speaker = event.name
    return without_repeats(zip(captions, (event.text for event in events), strict=True))


def ttml_captions(text: str) -> list[Caption]:
    """pysubs2 passes over nested divisions, and knows neither `dur` nor frames and ticks."""
    from lxml import etree

    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(text.lstrip().encode(errors="replace"), parser)
        settings = _attributes(root)
        above, below = map(float, settings.get("frameRateMultiplier", "1 1").split())
        frames = float(settings.get("frameRate", 30)) * above / below
        ticks = float(settings.get("tickRate", frames if "frameRate" in settings else 1))
        units = {"h": 3600, "m": 60, "s": 1, "ms": 0.001, "f": 1 / frames, "t": 1 / ticks}
    except (etree.XMLSyntaxError, ValueError, ZeroDivisionError) as error:
        raise TopicsegError(f"this TTML is damaged: {error!s:.80}") from None
    captions, speaker = [], None
    for paragraph, start, end in _timed(root, 0.0, units):
        lines = [" ".join(line.split()) for line in "".join(_said(paragraph)).split("\0") if line.strip()]
        agent = _attributes(paragraph).get("agent", speaker)
        captions.append(Caption(round(start, 3), round(end, 3), [">>"] * (agent != speaker) + lines))
        speaker = agent
    return without_repeats((caption, "") for caption in captions)


def page_captions(text: str) -> list[Caption]:
    from ..html import parse_html

    page = re.sub(r"<cite>([^<]*?)[\s:]*+</cite>", r"<cite>\1: </cite>", text)
    return line_captions(parse_html(page, whole_page=True).text)


def _attributes(element: Any) -> dict[str, str]:
    """Without their namespaces, which differ between versions."""
    return {name.rpartition("}")[2]: value for name, value in element.items()}


def _timed(element: Any, origin: float, units: dict[str, float]) -> Iterator[tuple[Any, float, float]]:
    """Each paragraph with its start and end. Times count from the start of the parent."""
    if element.get("timeContainer") == "seq":
        raise TopicsegError('TTML with timeContainer="seq" is not read: save it as WebVTT')
    start = origin + _seconds(element.get("begin", "0"), units)
    if not element.tag.endswith("}p") and element.tag != "p":
        for child in element.iterchildren("{*}body", "{*}div", "{*}p"):
            yield from _timed(child, start, units)
        return
    spans = [] if element.get("begin") else element.findall("{*}span[@begin]")
    first, last = (spans[0], spans[-1]) if spans else (element, element)
    origin, start = (start, start + _seconds(first.get("begin"), units)) if spans else (origin, start)
    end = (
        origin + _seconds(last.get("end"), units) if last.get("end") else start + _seconds(last.get("dur", "0"), units)
    )
    yield element, start, end


def _seconds(time: str, units: dict[str, float]) -> float:
    if not (found := _TTML_TIME.fullmatch(time.strip())):
        raise TopicsegError(f"{time!r:.40} is not a valid time")
    clock, frames, count, unit = found.groups()
    return (
        seconds_of(clock) + int((frames or "0").partition(".")[0] or 0) * units["f"]
        if clock
        else float(count) * units[unit or "s"]
    )


def _said(element: Any) -> Iterator[str]:
    """NUL, which XML cannot hold, stands for a line break."""
    yield element.text or ""
    for child in element:
        name = str(child.tag).rpartition("}")[2]
        if name == "span" and _attributes(child).get("ruby") not in _NOT_SAID:
            yield from _said(child)
        yield "\0" * (name == "br") + (child.tail or "")
