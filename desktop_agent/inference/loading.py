"""Load and unload all the models together."""

from dataclasses import dataclass

from desktop_agent.inference.chat.model import ChatModel
from desktop_agent.inference.encoders.client import Encoders


@dataclass
class ModelLoader:
    _model: ChatModel
    _encoders: Encoders

    @property
    def ready(self) -> bool:
        """Whether the models are loaded."""
        return self._model.ready and self._encoders.ready

    def load(self) -> None:
        """Load all the models now, side by side, instead of each when it is first needed."""
        self._encoders.start()
        self._model.load()
        self._encoders.load()

    def unload(self) -> None:
        """End the models' processes, even in the middle of a call."""
        self._model.close()
        self._encoders.close()
