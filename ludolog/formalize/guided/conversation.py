"""The calls that one run of the guided method makes, kept for the record."""

from dataclasses import dataclass, field, replace

from ludolog.backends.protocol import Backend, Choices, Message, Reply, Request, Usage
from ludolog.prompts import render
from ludolog.tasks import CancelToken, Listener, Notice, Progress


@dataclass
class Conversation:
    backend: Backend
    seed: int | None
    cancel: CancelToken
    on_event: Listener
    usage: Usage = field(default_factory=Usage)
    messages: list[Message] = field(default_factory=list)
    """Each question and its answer, less the fixed instructions."""
    last_reply: Reply | None = None

    def call(self, request: Request) -> Reply:
        self.on_event(Progress(f"Asking the model about the story (question {len(self.messages) // 2 + 1})"))
        # The answers are no program, so they are not streamed into the editor.
        reply = self.backend.complete(
            replace(request, seed=self.seed),
            cancel=self.cancel,
            on_event=lambda event: self.on_event(event) if isinstance(event, Notice) else None,
        )
        asked = [message.content for message in request.messages[request.fixed_messages :][-1:]]
        self.messages += [
            Message("user", "\n".join([*asked, request.prefill]).strip()),
            Message("assistant", reply.text),
        ]
        self.usage += reply.usage
        self.last_reply = reply
        return reply

    def scores(self, template: str, line: str, answers: list[str]) -> list[float]:
        """The log probability of each answer as the end of `line`, after the template's worked examples."""
        options = tuple(f" {answer}" for answer in answers)
        instructions = (Message("user", render(f"guided/{template}.j2")),)
        reply = self.call(
            Request(instructions, max_tokens=32, constraint=Choices(options), prefill=line, fixed_messages=1)
        )
        return list(reply.scores or (0.0 if option == reply.text else -10.0 for option in options))
