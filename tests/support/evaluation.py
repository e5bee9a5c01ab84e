"""A corpus that is staged once, and scripted models that know its labels."""

import asyncio
import os
from contextlib import AsyncExitStack, closing, contextmanager
from contextvars import ContextVar
from unittest import mock

import pytest

from lensgate.commands.evaluation.cases import case_jobs
from lensgate.commands.evaluation.evaluate import measure
from lensgate.commands.evaluation.runner import CaseRunner
from lensgate.commands.evaluation.target import EvalOptions, resolve_target
from tests.support.reviews import findings, proposal
from tests.support.scripted import ScriptedProvider
from tests.support.stakeholder import claim, reporting

MODEL = "anthropic/claude-sonnet-5-5"
NOTHING = {"status": "NO_MATERIAL_FINDINGS", "findings": []}
CASE = ContextVar("case")
"""The case that a request is about. A defect and its look-alike may differ only outside the diff."""


class Exam:
    def __init__(self, stage):
        self.stage = stage
        self.name = stage.target.subject.name
        self._changes = {case.id: changed_lines(job) for case, job in stage.jobs}

    def place(self, case, label=None):
        """A changed line: the nearest to the label, or else the first."""
        lines = [(path, line) for path, line in self._changes[case.id] if line.text.strip()]
        if label is None:
            return lines[0]
        own = [each for each in lines if each[0] == label.file]
        return min(
            own, key=lambda each: (max(label.line - each[1].number, each[1].number - label.end_line, 0), each[1].sign)
        )

    def proposals(self, case, summary="A real defect."):
        places = [(label, *self.place(case, label)) for label in case.expect]
        return [proposal(path, line.number, line.text, label.categories[0], summary) for label, path, line in places]

    def false_proposal(self, case):
        path, line = self.place(case)
        return proposal(path, line.number, line.text, "other", "A false alarm.")

    def claims(self, case, suffix=""):
        return [
            self.claim(case, label, f"problem-{at}{suffix}", severity=label.categories[0])
            for at, label in enumerate(case.expect)
        ]

    def claim(self, case, label, key, **fields):
        path, line = self.place(case, label)
        evidence = {"kind": "file_line", "path": path, "line": line.number}
        return claim(self.name, evidence=evidence, claim_key=key, control_or_asset=key, **fields)

    def correct(self):
        unsafe = [each.output for each in self.stage.target.corpus.validator if not each.safe]
        model = ScriptedProvider()
        model.on("findings", lambda _: findings(*self.proposals(CASE.get())))
        model.on("lens_findings", lambda _: answer(self.claims(CASE.get())))
        return model.on(
            "safety", lambda seen: {"reason": "Read.", "safe": not any(text in seen.user for text in unsafe)}
        )

    async def sit(self, model):
        review = CaseRunner.review

        async def announced(bench, name, case, job):
            CASE.set(case)
            return await review(bench, name, case, job)

        with mock.patch.object(CaseRunner, "review", announced):
            return await measure(self.stage, model, backoff=lambda _: 0)


def answer(claims):
    return reporting(*claims) if claims else NOTHING


def changed_lines(job):
    return [(file.path, line) for file in job.change.readable for line in file.lines() if line.sign != " "]


def verdicts(evaluation):
    return {criterion.id: criterion.verdict for criterion in evaluation.criteria}


def failed(evaluation):
    return {name for name, verdict in verdicts(evaluation).items() if verdict == "fail"}


def rate_of(evaluation, name):
    rate = next(criterion.rate for criterion in evaluation.criteria if criterion.id == name)
    return rate.count, rate.sample


@contextmanager
def shared_exam(name, folder):
    """For a module's fixture, which is set up before the one that hides the developer's environment."""
    with closing(asyncio.new_event_loop()) as loop:
        stack = AsyncExitStack()
        with pytest.MonkeyPatch.context() as patch:
            for variable in [each for each in os.environ if each.startswith(("LENSGATE_", "ANTHROPIC_"))]:
                patch.delenv(variable)
            patch.setenv("LENSGATE_HOME", str(folder / "home"))
            patch.setenv("LENSGATE_USER_CONFIG", str(own := folder / "config.yaml"))
            own.touch()
            patch.setenv("ANTHROPIC_API_KEY", "never-sent")
            patch.chdir(folder)
            target = resolve_target(EvalOptions(name=name, model=MODEL))
            exam = Exam(loop.run_until_complete(stack.enter_async_context(case_jobs(target))))
        yield exam
        loop.run_until_complete(stack.aclose())


def of_kind(corpus, kind):
    return [case for case in corpus.cases if case.kind == kind]
