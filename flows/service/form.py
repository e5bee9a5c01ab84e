"""The preflight questions, as a form on a paused run."""

import asyncio
from collections.abc import Sequence
from typing import Any

from prefect.client.orchestration import get_client
from prefect.exceptions import FlowPauseTimeout
from prefect.flow_runs import apause_flow_run
from prefect.input import RunInput
from prefect.runtime import flow_run
from prefect.states import Running
from pydantic import Field, create_model

from lensgate.domain.interaction import AnswerCheck
from lensgate.domain.stakeholder.plan import Question, Selection

_POLL_S = 2
_MARGIN_S = 600


class FormAsker:
    def __init__(self, timeout_s: int) -> None:
        self._timeout_s = timeout_s

    async def confirm(self, recommended: Sequence[Selection]) -> bool:
        """Accept the recommended lenses, since whoever started the run asked for them."""
        return True

    async def answer(self, questions: Sequence[Question], objection: AnswerCheck) -> dict[str, str]:
        """Pause the run with a form, once. An answer that does not count becomes a notice in the result."""
        numbered = {f"answer_{number}": question for number, question in enumerate(questions, 1)}
        fields: dict[str, Any] = {
            name: (str, Field("", title=each.item, description=f"{each.missing} {each.why} Leave it empty to skip."))
            for name, each in numbered.items()
        }
        form = create_model("Questions", __base__=RunInput, **fields)
        try:
            # Prefect fails a run whose pause expires, so its timeout is only for a worker that dies meanwhile.
            async with asyncio.timeout(self._timeout_s):
                filled = await apause_flow_run(form, timeout=self._timeout_s + _MARGIN_S, poll_interval=_POLL_S)
        except (TimeoutError, FlowPauseTimeout):
            async with get_client() as client:
                await client.set_flow_run_state(flow_run.id, Running(message="Nobody answered in time."))
            return {}
        return {each.item: answer for name, each in numbered.items() if (answer := getattr(filled, name).strip())}
