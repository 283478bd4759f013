"""Let the model read a message while it is still being typed, so that the reply begins sooner."""

from PySide6.QtCore import QObject, QTimer

from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.chat.state.open_conversations import OpenConversations

PAUSE_MILLISECONDS = 250
STEADY_MILLISECONDS = 900


class TypingAhead(QObject):
    def __init__(self, bridge: Bridge, chats: OpenConversations, parent: QObject) -> None:
        super().__init__(parent)
        self._bridge = bridge
        self._chats = chats
        self._pause = QTimer(self, interval=PAUSE_MILLISECONDS, singleShot=True)
        self._steady = QTimer(self, interval=STEADY_MILLISECONDS, singleShot=True)
        for timer in (self._pause, self._steady):
            timer.timeout.connect(self._pass_on)

    def note_typing(self) -> None:
        self._pause.start()
        if not self._steady.isActive():
            self._steady.start()

    def _pass_on(self) -> None:
        self._pause.stop()
        self._steady.stop()
        chat = self._chats.current
        # A message that is on its way comes before the draft, and may be what gives the conversation its id.
        if chat.draft.text.strip() and not chat.outgoing:
            self._bridge.read_ahead(chat.id, chat.draft.text)
