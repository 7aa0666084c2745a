"""Ask a language model, and check its reply."""

import json
import re
from functools import partial
from typing import Any, NamedTuple

from ..core.characters import one_line
from ..core.errors import cause_of
from .server import ChatServer
from .settings import LanguageModel, LanguageModelError, UnusableReplyError

_LONGEST = {"title": 200, "summary": 600}  # characters
_MOST_TOPICS = 300  # in one reply; servers refuse to build the grammar for far more
_LIST_OF_OBJECTS = re.compile(r"\[\s*\{")


class Description(NamedTuple):
    title: str
    summary: str


def ask_for_topics(llm: LanguageModel, prompt: str, numbers: range, *, all_of_them: bool) -> dict[int, Description]:
    """Return the topics of the model's reply by their numbers, which must be among `numbers`, or be `all_of_them`.

    After an unusable reply, or an error of the user's own function, it asks once more.
    """
    ask = partial(llm.ask, schema=_schema(numbers, all_of_them)) if isinstance(llm.ask, ChatServer) else llm.ask

    def attempt(remark: str) -> dict[int, Description]:
        topics = parse_reply(ask(prompt + remark))
        if strange := [number for number in topics if number not in numbers]:
            raise UnusableReplyError(f"it has the number {strange[0]}, which the text does not offer")
        if all_of_them and (missing := [number for number in numbers if number not in topics]):
            raise UnusableReplyError(f"it lacks the number {missing[0]}")
        return topics

    try:
        return attempt("")
    except UnusableReplyError as error:
        remark = f"\n\nYour last reply could not be used, because {error}. Reply again."
    except LanguageModelError:
        raise
    except Exception:
        remark = ""
    try:
        return attempt(remark)
    except UnusableReplyError as error:
        raise LanguageModelError(f"the language model's second reply was unusable too: {error}") from None
    except LanguageModelError:
        raise
    except Exception as error:
        raise LanguageModelError(f"the language model failed twice: {cause_of(error)}") from error


def _schema(numbers: range, all_of_them: bool) -> dict[str, Any]:
    """Return the JSON Schema of a usable reply. A server that enforces it keeps a small model from rambling."""

    def object_of(**fields: Any) -> dict[str, Any]:
        return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}

    texts = {name: {"type": "string", "minLength": 1, "maxLength": longest} for name, longest in _LONGEST.items()}
    topic = object_of(number={"type": "integer", "minimum": numbers[0], "maximum": numbers[-1]}, **texts)
    counts = {"minItems": len(numbers) if all_of_them else 1, "maxItems": min(len(numbers), _MOST_TOPICS)}
    return object_of(topics={"type": "array", "items": topic, **counts})


def parse_reply(reply: Any) -> dict[int, Description]:
    """Return the topics in a reply, sorted by number. Any reasoning, talk or code fence around them is ignored."""
    if not isinstance(reply, str):
        raise UnusableReplyError(f"it is a {type(reply).__name__}, not a string")
    topics: dict[int, Description] = {}
    for row in _last_list(reply.rpartition("</think>")[2]):
        if not isinstance(row, dict) or not re.fullmatch("[0-9]{1,9}", number := str(row.get("number"))):
            raise UnusableReplyError('a topic has no whole "number"')
        topics.setdefault(int(number), Description(_line(row, "title"), _line(row, "summary")))
    return dict(sorted(topics.items()))


def _last_list(reply: str) -> list[Any]:
    """Return the last JSON list of objects in a reply. An earlier one is a draft, or the prompt's example."""
    rows, end = None, 0
    while opening := _LIST_OF_OBJECTS.search(reply, end):
        try:
            rows, end = json.JSONDecoder(strict=False).raw_decode(reply, opening.start())
        except (ValueError, RecursionError):
            raise UnusableReplyError("its JSON is broken or cut off") from None
    if rows is None:
        raise UnusableReplyError("it holds no JSON list of topics")
    return rows


def _line(row: dict[str, Any], name: str) -> str:
    """Return a topic's title or summary on one line, without control characters."""
    value = row.get(name)
    line = one_line(value) if isinstance(value, str) else ""
    if not 0 < len(line) <= _LONGEST[name]:
        raise UnusableReplyError(f'a topic\'s "{name}" is {"too long" if line else "missing"}')
    return line
