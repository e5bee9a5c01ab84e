"""One change that is pushed to and reviewed again: on a local branch, or on a forge by a fresh runner each time."""

import re
from itertools import count

from lensgate.domain.options import ReviewOptions
from lensgate.flows.context import Runtime
from lensgate.flows.forge.post import publish
from lensgate.flows.retry import load_job_with_accepts
from lensgate.flows.review import run_review
from tests.support.deciding import dismiss
from tests.support.reviews import findings, is_recheck, proposal

_HEADING = re.compile(r"=== (\S+) \(.*")
_ADDED = re.compile(r"(\d+) \+ (.*)")


def asks_repeats(seen):
    return "repeats" in seen.body["json_schema"]["properties"]


def claim_in(seen):
    return re.search(r"^claim: (.*)", seen.user, re.MULTILINE)[1]


def added_lines(seen):
    """Each `(path, number, text)` that a request shows as added."""
    path = None
    for row in seen.user.split("\n"):
        if heading := _HEADING.fullmatch(row):
            path = heading[1]
        elif added := _ADDED.fullmatch(row):
            yield path, int(added[1]), added[2]


def citing(text, **fields):
    """A finder that reports each added line that holds the text."""
    return lambda seen: findings(
        *(proposal(path, number, line.strip(), **fields) for path, number, line in added_lines(seen) if text in line)
    )


def panel(*, still_there=True, repeats=False, severity="major", keep=True):
    """Voters who keep what is new. Each answer may be a function of the request, and a recheck's any other reply."""

    def reply(seen):
        def answer(given):
            return given(seen) if callable(given) else given

        said = answer(still_there if is_recheck(seen) else keep)
        if not isinstance(said, bool):
            return said
        vote = {"explanation": "As the lines show.", "keep": said, "severity": answer(severity)}
        return vote | ({"repeats": answer(repeats)} if asks_repeats(seen) else {})

    return reply


class LocalPushes:
    def __init__(self, reviewer):
        self.reviewer, self.repo = reviewer, reviewer.repo
        self.votes()

    def start(self, base, change):
        self.repo.commit(base)
        self.repo.branch()
        self.repo.commit(change)
        return self

    def finds(self, reply=None):
        self.reviewer.on("findings", reply or findings())
        return self

    def votes(self, **answers):
        self.reviewer.on("vote", panel(**answers))
        return self

    async def push(self, files, **options):
        self.repo.commit(files)
        return await self.review(**options)

    async def review(self, **options):
        self.reviewer.requests.clear()
        return await self.reviewer.review(**{"base": "main", "no_cache": True, **options})

    async def retry(self, result):
        """Retry as the command does, with the accept comments as they stand now."""
        job = load_job_with_accepts(result.run_id, ReviewOptions())
        return await run_review(job, Runtime(connect=self.reviewer.connect))

    def clear(self, finding):
        dismiss(self.repo, finding.id)

    @property
    def asked(self):
        return self.reviewer.seen("vote")


class ForgePushes(LocalPushes):
    """Each review has an empty store, and posts its result."""

    def __init__(self, reviewer, forge, folder, set_home):
        super().__init__(reviewer)
        self.forge, self._folder, self.set_home, self._runs = forge, folder, set_home, count()

    def start(self, base, change):
        super().start(base, change)
        self.forge.open_request()
        self.clone = self.forge.clone(self._folder / "clone")
        return self

    async def review(self, *, post=True, **options):
        self.reviewer.requests.clear()
        self.set_home(str(self._folder / f"runner-{next(self._runs)}"))
        self.job = await self.reviewer.job(**{"repo": self.clone.path, "pr": 1, **options})
        result = await run_review(self.job, Runtime(connect=self.reviewer.connect))
        if post:
            assert self.post(self.job, result) == []
        return result

    def post(self, job, result):
        return publish(job, result, ReviewOptions(post=True, post_minor=True))

    def clear(self, finding):
        self.forge.say("maintainer", f"/lensgate accept {finding.id} It is safe here.")

    @property
    def summary(self):
        [only] = [note for note in self.forge.comments if note.by == "bot" and not note.place]
        return only

    @property
    def lines(self):
        return [note for note in self.forge.comments if note.by == "bot" and note.place]
