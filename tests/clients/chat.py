"""Both ends of a conversation through the Hermes gateway: the owner's phone and the model.

chat.say("Use this one", photo=jpeg)              # The owner starts a turn.
reply = chat.call("studio_status", {})            # The model calls a tool.
with chat.tapping("allow") as cards:              # The owner answers each card.
    result = chat.run(ok("review_project", ...))  # The model follows a script of calls.
received = chat.answer("MEDIA:/path.zip")         # The model ends the turn.
"""

import itertools
import json
import queue
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from hermes_loop import PREFIX, calling, unwrap
from mock_server import Mocks, Prompt
from mock_telegram import Handled, Json, Message, Toast
from studio import Calls

# This only ends a test that would otherwise hang.
PATIENCE = 120


@dataclass
class Received:
    """What reached the owner's phone in a turn, apart from cards."""

    texts: list[str] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)


class Chat:
    def __init__(self, mocks: Mocks) -> None:
        self.calls: list[str] = []
        self._events, self._telegram = mocks.events, mocks.telegram
        self._ids = itertools.count(1)
        self._prompt = Prompt({})
        self._received = Received()
        self._turn = 0
        self._choice: str | None = None
        self._cards: list[Message] = []

    @property
    def messages(self) -> list[Json]:
        """The conversation as the model was last sent it."""
        return self._prompt.request["messages"]

    @property
    def system(self) -> str:
        return text_of(self.messages[0])

    @property
    def heard(self) -> str:
        """The owner's last message, with what Hermes added to it."""
        return text_of([message for message in self.messages if message["role"] == "user"][-1])

    @property
    def tools(self) -> dict[str, Json]:
        """The tools that the model is offered, by their names in Hermes."""
        functions = [tool["function"] for tool in self._prompt.request["tools"]]
        return {function["name"]: function for function in functions}

    def say(
        self, text: str = "", photo: bytes | None = None, document: tuple[str, bytes] | None = None
    ) -> str:
        """The owner writes, which starts a turn. Returns what the model heard."""
        self._received = Received()
        self._turn = self._telegram.write(text, photo, document)
        self._until(lambda event: isinstance(event, Prompt))
        return self.heard

    def new_chat(self) -> None:
        """The owner sends /new between turns, and Hermes says that it has started afresh."""
        self._telegram.write("/new", None, None)
        self._until(lambda event: isinstance(event, Message))

    @contextmanager
    def tapping(self, choice: str) -> Iterator[list[Message]]:
        """The owner taps "allow" or "deny" on each card, and at least one must come.

        Anywhere else a card fails the test.
        """
        self._choice, self._cards = choice, []
        try:
            yield self._cards
            assert self._cards, "the owner was shown no card"
        finally:
            self._choice = None

    def call(self, tool: str, arguments: Json) -> Json:
        """The model calls one of the studio's tools. Returns the server's JSON."""
        return unwrap(self.call_raw(PREFIX + tool, arguments))

    def call_raw(self, name: str, arguments: Json) -> str:
        """The model calls any tool by its name in Hermes. Returns the text that it is sent."""
        self.calls.append(name.removeprefix(PREFIX))
        self._prompt.answer.put(calling(name, arguments, next(self._ids)))
        self._until(lambda event: isinstance(event, Prompt))
        return text_of([message for message in self.messages if message["role"] == "tool"][-1])

    def run(self, script: Calls) -> Json:
        """The model makes a script's calls. Returns what the script returns."""
        reply = None
        while True:
            try:
                tool, arguments = script.send(reply)
            except StopIteration as stop:
                return stop.value
            reply = self.call(tool, arguments)

    def answer(self, text: str) -> Received:
        """The model ends its turn, and Hermes delivers the answer."""
        self._prompt.answer.put({"role": "assistant", "content": text})
        self._until(lambda event: event == Handled(self._turn))
        return self._received

    def unprompted(self) -> Received:
        """What the bot has sent so far outside any turn."""
        self._received = Received()
        while not self._events.empty():
            self._take(self._events.get())
        return self._received

    def _until(self, awaited: Callable[[object], bool]) -> None:
        """Plays the owner's part until the awaited event."""
        while True:
            try:
                event = self._events.get(timeout=PATIENCE)
            except queue.Empty:
                raise AssertionError(f"Hermes fell silent after {self._received.texts}") from None
            self._take(event)
            if awaited(event):
                return
            if isinstance(event, Prompt):
                last = json.dumps(self.messages[-1], ensure_ascii=False)
                raise AssertionError(f"the model was asked out of turn: {last}")
            if event == Handled(self._turn):
                raise AssertionError(f"Hermes ended the turn with {self._received.texts}")

    def _take(self, event: object) -> None:
        match event:
            case Exception():
                raise event
            case Prompt():
                self._prompt = event
            case Message() if event.buttons:
                assert self._choice, f"the owner did not expect a card: {event.text}"
                self._cards.append(event)
                self._telegram.tap(event, self._choice)
            case Message():
                self._received.texts += [event.text] if event.text else []
                self._received.files |= event.files
            case Toast() if self._choice and "already been resolved" in event.text:
                # Hermes learns of its own card only after sending it, so a tap can be too early.
                self._telegram.tap(self._cards[-1], self._choice)


def text_of(message: Json) -> str:
    content = message["content"]
    if isinstance(content, str):
        return content
    return "\n".join(part["text"] for part in content if "text" in part)
