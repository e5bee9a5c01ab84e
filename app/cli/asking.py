"""Ask a review's preflight questions at the terminal."""

import sys
from collections.abc import Sequence

from lensgate.cli.console import say
from lensgate.domain.interaction import AnswerCheck
from lensgate.domain.masking import mask
from lensgate.domain.stakeholder.context import file_named
from lensgate.domain.stakeholder.lens import CONTEXT_FIELDS
from lensgate.domain.stakeholder.plan import Question, Selection


class TerminalAsker:
    async def confirm(self, recommended: Sequence[Selection]) -> bool:
        say("These optional lenses suit this change:")
        for selection in recommended:
            say(f"  {selection.lens.lens}: {'; '.join(selection.reasons)}")
        return (answer := read_line("Run them? [Y/n] ")) is not None and answer.lower() in ("", "y", "yes")

    async def answer(self, questions: Sequence[Question], objection: AnswerCheck) -> dict[str, str]:
        answers = {}
        for number, question in enumerate(questions, 1):
            say(f"\nQuestion {number} of {len(questions)}, for {', '.join(question.lenses)}")
            say(f"{question.missing}\n{question.why}\n{question.how}")
            while (answer := _answer(question.item)) and (why := objection(question.item, answer)):
                say(why)
            answers[question.item] = answer
        return {item: answer for item, answer in answers.items() if answer}


def _answer(item: str) -> str:
    if item in CONTEXT_FIELDS:
        return read_line(f"{item} (Enter to skip): ") or ""
    answer = read_line(f"{item} (a path from the repository's root, or a sentence; Enter to skip): ") or ""
    if answer:
        path = file_named(item, mask(answer))
        say(f"Taken as the file {path}." if path else "Taken as text, not as a file's name.")
    return answer


def read_line(prompt: str) -> str | None:
    """Read a line, or return None at the end of input. `input` would prompt on stdout, which is the report's."""
    print(prompt, end="", file=sys.stderr, flush=True)
    line = sys.stdin.readline()
    return line.strip() if line else None
