"""A language model, and how it is to be used."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Literal, get_args

from ..core.errors import TopicsegError

Ask = Callable[[str], str]
Mode = Literal["whole", "digest", "titles"]

USUAL_CONTEXT = 4096  # tokens: Ollama's default, beyond which it drops text in silence
SMALLEST_CONTEXT = 2048
_LONGEST_REPLY = 16_000  # tokens


class LanguageModelError(TopicsegError):
    """A language model gave no usable reply."""


class UnusableReplyError(LanguageModelError):
    """A reply that is worth asking for again. The message says what is wrong with it, to the model too."""


@dataclass(frozen=True)
class LanguageModel:
    """A function from a prompt to a reply, with the settings for its use. Call it as you would that function.

    Attributes:
        context_size: The most tokens that a prompt and its reply may have together.
        mode: With "digest" it reads only the text around the places that the offline model proposes. With "whole" it
            reads all of a text that fits in one prompt, and a digest of a longer one. With "titles" it leaves the cuts
            as they are, and writes titles and summaries.
        jobs: How many documents of a batch are worked on at once, each on a thread of its own.
    """

    ask: Ask
    _: KW_ONLY
    context_size: int = USUAL_CONTEXT
    mode: Mode = "whole"
    jobs: int = 1

    def __post_init__(self) -> None:
        if not callable(self.ask):  # the value is not shown, since it may be a key
            raise TopicsegError(f"llm must be a function from a prompt to a reply, not a {type(self.ask).__name__}")
        if not isinstance(self.context_size, int) or self.context_size < SMALLEST_CONTEXT:
            raise TopicsegError(f"the context size must be at least {SMALLEST_CONTEXT}, not {self.context_size!r}")
        if self.mode not in get_args(Mode):
            raise TopicsegError(f'mode must be "whole", "digest" or "titles", not {self.mode!r}')
        if not isinstance(self.jobs, int) or self.jobs < 1:
            raise TopicsegError(f"jobs must be a whole number of 1 or more, not {self.jobs!r}")

    def __call__(self, prompt: str) -> str:
        return self.ask(prompt)


def as_language_model(llm: Ask) -> LanguageModel:
    return llm if isinstance(llm, LanguageModel) else LanguageModel(llm)


def reply_size(llm: LanguageModel) -> int:
    """Return the number of tokens of the context that are kept free for the reply."""
    return min(llm.context_size // 4, _LONGEST_REPLY)
