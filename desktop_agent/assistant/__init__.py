"""The assistant: a method for each thing a user can do. Each write announces what changed.

Any thread may call any method. Only `ask`, `answer`, `load`, `warm_up`, `work` and `catch_up` wait for the chat
model, and only they, `search` and `recall` for the search models. Nothing here uses the network.
"""

from collections.abc import Callable
from datetime import datetime
from typing import Self

from desktop_agent import paths, settings
from desktop_agent.assistant.background import Background
from desktop_agent.assistant.browsing import Browsing
from desktop_agent.assistant.chatting import Chatting
from desktop_agent.assistant.choices import Choices
from desktop_agent.assistant.conversations import Conversations
from desktop_agent.assistant.core import DEFAULT_SPACE, checked_clock
from desktop_agent.assistant.documents import Documents
from desktop_agent.assistant.forgetting import Forgetting
from desktop_agent.assistant.moving import Moving
from desktop_agent.assistant.recalling import Recalling
from desktop_agent.assistant.remembering import Remembering
from desktop_agent.assistant.safekeeping import Safekeeping
from desktop_agent.assistant.spaces import Spaces
from desktop_agent.folders import relocation
from desktop_agent.inference.chat.model import LlamaModel
from desktop_agent.inference.encoders.client import LocalEncoders
from desktop_agent.local_time import local_now
from desktop_agent.models.catalogue import recommended_sampling
from desktop_agent.models.choice import Models
from desktop_agent.paths import PathLike

__all__ = ["DEFAULT_SPACE", "Assistant"]


class Assistant(
    Background,
    Browsing,
    Chatting,
    Choices,
    Conversations,
    Documents,
    Forgetting,
    Moving,
    Recalling,
    Remembering,
    Safekeeping,
    Spaces,
):
    @classmethod
    def open(
        cls,
        data_dir: PathLike | None = None,
        model: PathLike | None = None,
        space: str | None = None,
        *,
        now: Callable[[], datetime] | None = None,
    ) -> Self:
        """Open a data folder, making it if need be. Models load when they are first needed.

        `now` gives the present, with its time zone, in place of this computer's clock.
        """
        clock = local_now if now is None else checked_clock(now)
        folder = paths.present_data_dir(data_dir)
        relocation.recover(folder)
        models = Models(folder, model)
        chat_model = LlamaModel(models.require_chat, settings.load(folder).context_tokens, recommended_sampling)
        return cls(
            models, folder, chat_model, LocalEncoders(models.require_encoders, models.require_checker), space, clock
        )
