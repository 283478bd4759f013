"""`desktop-agent ask` and `desktop-agent chat`."""

import queue
import sys
from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import Annotated

import typer

from desktop_agent.assistant import Assistant
from desktop_agent.background.events import Activity, Event, ReplyProgress, ReplyStep, ReplyText, Trouble, TurnEnded
from desktop_agent.background.runner import Runner
from desktop_agent.cli import models
from desktop_agent.cli.forgetting import offer_to_forget
from desktop_agent.cli.learn import report_set_aside
from desktop_agent.cli.learned import LearningReport
from desktop_agent.cli.memory import show_memories
from desktop_agent.cli.model_progress import show_progress
from desktop_agent.cli.options import JsonFlag, print_json, say
from desktop_agent.errors import DesktopAgentError
from desktop_agent.records import MULTILINGUAL, Message, Reply
from desktop_agent.text import MOST_MESSAGE

ConversationOption = Annotated[int | None, typer.Option(metavar="ID", help="Carry on with this conversation.")]
PrivateFlag = Annotated[bool, typer.Option("--private", help="Save nothing and learn nothing.")]

_HELP = (
    "/new starts a conversation, /memories lists what is remembered, /undo takes back what was last learned,"
    " /quit ends. Ctrl-C stops a reply."
)


def ask(
    context: typer.Context,
    text: Annotated[str, typer.Argument(metavar="TEXT", help="The message, or - to read it from standard input.")],
    conversation: ConversationOption = None,
    private: PrivateFlag = False,
    max_tokens: Annotated[int | None, typer.Option(min=1, metavar="N", help="The longest reply.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Send one message, print the reply, then learn from the message."""
    with context.obj.open() as assistant:
        message = assistant.send(sys.stdin.read(MOST_MESSAGE + 1) if text == "-" else text, conversation, private)
        report = LearningReport(assistant, "See `desktop-agent memory review`.")
        report.follow(message.conversation)
        models.ensure(assistant.models, chat=True)
        assistant.loader.load()
        on_text = None if as_json else partial(say, end="")
        reply = assistant.answer(message.id, max_tokens, on_text, on_progress=_show_progress, on_step=_step_shower())
        if as_json:
            print_json(reply)
        else:
            _end_reply(reply)
        offer_to_forget(assistant, reply)
        if not private:
            _learn_what_was_said(assistant, report)


def chat(context: typer.Context, conversation: ConversationOption = None, private: PrivateFlag = False) -> None:
    """Chat in the terminal."""
    with context.obj.open() as assistant:
        if conversation is not None:
            assistant.messages(conversation)
        models.ensure(assistant.models, chat=True)
        events: queue.SimpleQueue[Event] = queue.SimpleQueue()
        report = LearningReport(assistant, "Type /keep new, /keep old or /keep both.")
        with closing(assistant.start_runner(events.put)) as runner:
            runner.warm_up(conversation)
            privately = ", privately" if private else ""
            say(f"Desktop Agent, in the space {assistant.space}{privately}. {_HELP}", aside=True)
            answered = _converse(assistant, runner, events, report, conversation, private)
        if answered and not private:
            _learn_what_was_said(assistant, report)
    if answered is False:
        raise typer.Exit(1)


def _converse(
    assistant: Assistant,
    runner: Runner,
    events: "queue.SimpleQueue[Event]",
    report: LearningReport,
    conversation: int | None,
    private: bool,
) -> bool | None:
    """Whether the last message went through; None if there was none."""
    answered = None
    while (line := _read_line()) not in (None, "/quit", "/exit"):
        if line == "/new":
            runner.warm_up(conversation := None)
            say("New conversation.", aside=True)
        elif line and not _obey(line, assistant, report):
            try:
                message = assistant.send(line, conversation, private)
                report.follow(conversation := message.conversation)
                runner.reply_to(message)
                if reply := _follow(runner, events, message):
                    offer_to_forget(assistant, reply)
                if not private:
                    _offer_many_languages(assistant, line)
                answered = True
            except DesktopAgentError as error:
                say(str(error), aside=True)
                answered = False
        # Learning runs while the user types, and must not write across their line.
        report.tell()
    return answered


def _obey(line: str, assistant: Assistant, report: LearningReport) -> bool:
    """False if the line is a message."""
    try:
        match line.split():
            case ["/memories"]:
                show_memories(assistant.memories())
            case ["/help"]:
                say(_HELP, aside=True)
            case ["/undo"]:
                report.undo()
            case ["/keep", *which]:
                report.keep(" ".join(which))
            case _:
                return False
    except DesktopAgentError as error:
        say(str(error), aside=True)
    return True


def _offer_many_languages(assistant: Assistant, said: str) -> None:
    if sys.stdin.isatty() and (offer := assistant.configuration.language_offer(said)):
        assistant.change_settings(offer_multilingual=False)
        if typer.confirm(offer, err=True):
            with show_progress() as on_progress:
                assistant.set_embedder(MULTILINGUAL, on_progress)


def _read_line() -> str | None:
    try:
        return input("\nYou: " if sys.stdin.isatty() else "").strip()
    except (EOFError, KeyboardInterrupt):
        say("", aside=True)
        return None


def _follow(runner: Runner, events: "queue.SimpleQueue[Event]", message: Message) -> Reply | None:
    """Print a reply as it comes."""
    trouble, show_step = None, _step_shower()
    while True:
        try:
            # With no timeout, Windows would not let Ctrl-C through.
            event = events.get(timeout=0.2)
        except queue.Empty:
            continue
        except KeyboardInterrupt:
            runner.stop(message.id)
            continue
        match event:
            case Activity(doing="loading") if not events.qsize():
                say("Loading the model…", aside=True)
            case ReplyText(piece=piece):
                say(piece, end="")
            case ReplyProgress(done=done, total=total):
                _show_progress(done, total)
            case ReplyStep(step=step):
                show_step(step)
            case Trouble(error=error):
                trouble = error
            case TurnEnded(reply=reply, error=error):
                _end_reply(reply)
                if error:
                    raise error
                if trouble:
                    say(f"Learning was held up: {trouble}", aside=True)
                return reply


def _show_progress(done: int, total: int) -> None:
    if total > 1:
        say(f" (Reading part {done + 1} of {total}…)", aside=True)


def _step_shower() -> Callable[[str], None]:
    """For one reply. Steps only explain a wait, so a log or a pipe gets none."""
    shown: set[str] = set()

    def show(step: str) -> None:
        if step not in shown and sys.stderr.isatty():
            shown.add(step)
            say(f"({step}…)", aside=True)

    return show


def _end_reply(reply: Reply | None) -> None:
    say("")
    if reply and reply.status != "complete":
        say("(The reply reached its length limit.)" if reply.status == "cut_off" else "(Stopped.)", aside=True)


def _learn_what_was_said(assistant: Assistant, report: LearningReport) -> None:
    """Imported history can take hours, and is left to `learn` and to idle time."""
    set_aside = len(assistant.work.backlog().set_aside)
    while assistant.work.step(imported=False):
        pass
    report.tell()
    if len((backlog := assistant.work.backlog()).set_aside) > set_aside:
        say(report_set_aside(backlog), aside=True)
