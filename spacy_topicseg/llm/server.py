"""A language model on a server that speaks OpenAI's protocol, such as Ollama, llama.cpp or vLLM."""

import os
import threading
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any
from urllib.parse import urlsplit

from ..core.errors import TopicsegError, import_extra
from .settings import LanguageModelError, UnusableReplyError

KEY_VARIABLE = "TOPICSEG_LLM_KEY"
USUAL_TIMEOUT = 600.0  # seconds; a model on a CPU is slow, and may have other requests before this one
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
_PLAIN_HEADERS = ("host", "accept", "accept-encoding", "connection", "content-length", "content-type", "user-agent")
_LEAST_TOKENS_A_WORD = 0.9  # no tokenizer needs fewer, so a server that counts fewer has dropped text
_LONGEST_MESSAGE = 300  # characters
_SHORTEST_KEY = 8  # characters; a shorter one is a stand-in such as "none", which may be a word of the reply
_counting = threading.Lock()


@dataclass(eq=False)
class ChatServer:
    """A function from a prompt to the reply of `model` on the server at `url`, such as "http://localhost:11434/v1".

    Attributes:
        key_variable: The environment variable that holds the server's key. It is read for each request, so that the key
            is in no object that could be saved or printed.
        timeout: In seconds, for one request.
        options: Further fields of each request, such as {"temperature": 0}. None leaves a field out.
        tokens_read: With `tokens_written`, the sums of what the server has reported so far.
        on_reply: A function that is called when those have grown.
    """

    model: str
    url: str = field(repr=False)
    _: KW_ONLY
    key_variable: str = KEY_VARIABLE
    timeout: float = USUAL_TIMEOUT
    options: Mapping[str, Any] = field(default_factory=dict, repr=False)
    on_reply: Callable[[], object] | None = field(default=None, repr=False)
    tokens_read: int = field(default=0, init=False)
    tokens_written: int = field(default=0, init=False)

    def __post_init__(self) -> None:
        self._address = _address_of(self.url)
        if not isinstance(self.timeout, int | float) or not self.timeout > 0:
            raise TopicsegError(f"the timeout must be a number of seconds above 0, not {self.timeout!r}")
        import_extra("openai", "llm")

    def __call__(self, prompt: str, schema: dict[str, Any] | None = None) -> str:
        """Return the reply, which the server is asked to fit to a JSON `schema` if there is one.

        A request that finds no server, times out, or meets a rate limit is made once more, after a pause.
        """
        import openai

        key = os.environ.get(self.key_variable, "").strip()
        if not (key.isascii() and key.isprintable()):
            raise LanguageModelError(f"the key in {self.key_variable} has characters that no key has")
        try:
            completion = self._complete(prompt, schema, key)
        except openai.APITimeoutError:
            cause = f"gave no reply within {self.timeout:g} seconds"
        except openai.APIConnectionError as error:
            cause = f"cannot be reached: {error.__cause__}"
        except openai.APIStatusError as error:
            cause = self._refusal(error.status_code, error.body)
        else:
            return _without(key, self._reply(completion, prompt))
        # Outside the handlers, so that this error does not carry the client's, which holds the key.
        raise LanguageModelError(f"the server at {self._address} {_without(key, cause)[:_LONGEST_MESSAGE]}")

    def _complete(self, prompt: str, schema: dict[str, Any] | None, key: str) -> Any:
        import openai

        def set_headers(request: Any) -> None:
            """Drop the headers that the client makes from OPENAI_ variables, which are meant for another server."""
            for name in set(request.headers).difference(_PLAIN_HEADERS):
                del request.headers[name]
            if key:
                request.headers["Authorization"] = f"Bearer {key}"

        # A redirect, or a proxy in front of this machine's own server, would take the text somewhere else.
        is_remote = urlsplit(self.url).hostname not in _THIS_MACHINE
        http = openai.DefaultHttpxClient(
            follow_redirects=False, trust_env=is_remote, event_hooks={"request": [set_headers]}
        )
        form = schema and {"type": "json_schema", "json_schema": {"name": "reply", "strict": True, "schema": schema}}
        fields = {"response_format": form, **self.options}
        with openai.OpenAI(
            base_url=self.url, api_key="unused", timeout=self.timeout, max_retries=1, http_client=http
        ) as client:
            return client.chat.completions.create(
                model=self.model,
                messages=[{"role": "user", "content": prompt}],
                extra_body={name: value for name, value in fields.items() if value is not None},
            )

    def _refusal(self, status: int, body: Any) -> str:
        """Describe an HTTP error, with the server's own message."""
        message = body.get("message", body) if isinstance(body, dict) else body
        cause = {
            **dict.fromkeys(range(300, 400), "answered with a redirect, which is not followed"),
            401: f"wants a valid key in {self.key_variable}",
            404: "knows no such model, or the URL's path is wrong: it usually ends in /v1",
            429: "has reached its rate limit",
        }.get(status, "refused the request")
        if "response_format" in str(message):
            cause += ": try the option response_format=null"
        return f"{cause} (HTTP {status}): {' '.join(str(message).split())}"

    def _reply(self, completion: Any, prompt: str) -> str:
        """Count a completion's tokens, check that neither it nor the prompt was cut off, and return its text."""
        if not getattr(completion, "choices", None):
            raise LanguageModelError(f"the server at {self._address} sent no chat completion; check the URL's path")
        read, written = (getattr(completion.usage, name, 0) or 0 for name in ("prompt_tokens", "completion_tokens"))
        with _counting:
            self.tokens_read += read
            self.tokens_written += written
        if self.on_reply:
            self.on_reply()
        if 0 < read < _LEAST_TOKENS_A_WORD * len(prompt.split()):
            raise LanguageModelError(
                f"the server at {self._address} read only {read} tokens of the prompt: "
                "give it a larger context, or lower the context size"
            )
        if completion.choices[0].finish_reason == "length":
            raise UnusableReplyError("it was cut off at the server's limit of tokens")
        return completion.choices[0].message.content or ""


def _address_of(url: str) -> str:
    """Check a URL, and return its host and port for messages. Its other parts may hold a secret."""
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and not parts.username:
            return f"{parts.hostname}:{parts.port}" if parts.port else parts.hostname
    except (ValueError, AttributeError):
        pass
    raise TopicsegError("the language model's URL must be like http://localhost:11434/v1, without a name or password")


def _without(key: str, text: str) -> str:
    return text.replace(key, "[key]") if len(key) >= _SHORTEST_KEY else text
