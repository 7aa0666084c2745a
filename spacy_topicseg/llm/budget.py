"""Share a language model's context between the instructions, the document's text and the reply."""

from .prompts import INSTRUCTIONS_SIZE
from .settings import LanguageModel, reply_size

_DESCRIPTION_SIZE = 100  # tokens of the reply, for one topic


def room_for_text(llm: LanguageModel) -> int:
    """Return how many tokens of the document's text fit in one prompt."""
    return llm.context_size - reply_size(llm) - INSTRUCTIONS_SIZE


def topics_a_reply(llm: LanguageModel) -> int:
    """Return how many topics one reply has room to describe."""
    return reply_size(llm) // _DESCRIPTION_SIZE
