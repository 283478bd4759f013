"""A failure or news that belongs to no one message, shown above the message box."""

from collections.abc import Callable

from desktop_agent.background.events import Event, Trouble
from desktop_agent.errors import DesktopAgentError
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.chat.messages.reply_status import another_model_may_help
from desktop_agent.ui.widgets.controls import Button, Notice


class Banner(Notice):
    def __init__(self, bridge: Bridge, choose_model: Callable[[], object]) -> None:
        retry = Button("Try again", bridge.resume)
        choose = Button("Choose a model", choose_model)
        super().__init__(retry, choose, Button("Dismiss", lambda: self.hide()))
        self._retry = retry
        self._choose = choose
        bridge.heard.connect(self._hear)
        bridge.failed.connect(self.explain)
        bridge.left.connect(lambda: self.say(""))
        bridge.resumed.connect(self.hide)

    def explain(self, error: DesktopAgentError, *, can_retry: bool = False) -> None:
        self._retry.setVisible(can_retry)
        self._choose.setVisible(another_model_may_help(error))
        self.say(str(error))

    def tell(self, news: str) -> None:
        self._retry.hide()
        self._choose.hide()
        self.say(news)

    def _hear(self, event: Event) -> None:
        if isinstance(event, Trouble):
            self.explain(event.error, can_retry=True)
