"""Rewrite what anydoc would misread in an EPUB."""

from typing import Any

from ..css import css_of, is_hidden, rules_by_class, shift_of
from ..raised import lowered, raised
from .archives import parts_named, rewrite_parts
from .chapters import follow_contents, table_of_contents
from .elements import name_of, remove, rewrite_text

_RUBY = ("rt", "rp", "rtc")  # the reading that is printed above a word


def mend_epub(data: bytes) -> bytes:
    """Return the EPUB with the headings of its contents, without hidden text or ruby, and with raised text spelt."""
    shared = "".join(part.decode("latin-1") for part in parts_named(data, ".css"))  # only ASCII in it matters
    shared_rules = rules_by_class(shared)
    contents = table_of_contents(data)

    def mend(root: Any, name: str) -> None:
        rules = shared_rules | rules_by_class("".join(each.text or "" for each in root.iter("{*}style")))
        for element in root.findall("{*}body//*"):
            if element.get("hidden") is not None or is_hidden(element.get("style", "")) or name_of(element) in _RUBY:
                remove(element)
        for element in root.iter("{*}span", "{*}sup", "{*}sub"):
            if shift := {"sup": raised, "sub": lowered}.get(name_of(element)) or shift_of(css_of(element, rules)):
                rewrite_text(element, shift)
        for body in root.findall("{*}body") if contents else ():
            follow_contents(body, contents.get(name, []))

    return rewrite_parts(data, mend)
