"""A request on a stand-in forge, reviewed in process from a clone that has only the base branch."""

import json

from lensgate.domain.options import ReviewOptions
from lensgate.flows.context import Runtime
from lensgate.flows.forge.post import publish
from lensgate.flows.review import run_review
from tests.support.forge_server import PROJECT
from tests.support.reviews import findings, injection, is_recheck, proposal, vote


class PullRequestFixture:
    def __init__(self, forge, reviewer, folder):
        self.forge, self.reviewer, self.folder, self.clone = forge, reviewer, folder, None
        reviewer.on("vote", vote(True))
        self.finds(proposal())

    def open(self, base=None, change=None, **fields):
        injection(self.forge.repo, base, change)
        self.forge.open_request(**fields)
        self.clone = self.forge.clone(self.folder)
        return self

    def finds(self, *proposals):
        self.reviewer.on("findings", findings(*proposals))

    def fixed_when(self, is_fixed):
        """Have the panel find a carried finding fixed if this holds of its request. It keeps every other."""
        self.reviewer.on("vote", lambda seen: vote(not (is_recheck(seen) and is_fixed(seen.user))))

    def push(self, files):
        return self.forge.repo.commit(files)

    async def review(self, **options):
        self.job = await self.reviewer.job(**{"repo": self.clone.path, "pr": 1, "no_cache": True, **options})
        self.result = await run_review(self.job, Runtime(connect=self.reviewer.connect))
        return self.result

    def publish(self, **options):
        return publish(self.job, self.result, ReviewOptions(post=True, **options))

    async def post(self, **options):
        await self.review(**options)
        return self.publish()

    @property
    def summary(self):
        [only] = [note for note in self.forge.comments if note.by == "bot" and not note.place]
        return only

    @property
    def lines(self):
        return [note for note in self.forge.comments if note.by == "bot" and note.place]


def github_event(folder, name, payload):
    (folder / "event.json").write_text(json.dumps(payload))
    return {"GITHUB_EVENT_NAME": name, "GITHUB_EVENT_PATH": str(folder / "event.json"), "GITHUB_REPOSITORY": PROJECT}


def gitlab_event(forge, **variables):
    return {
        "CI_SERVER_URL": forge.url,
        "CI_API_V4_URL": f"{forge.url}/api/v4",
        "CI_PROJECT_PATH": PROJECT,
        "CI_COMMIT_SHA": forge.head(1),
        "CI_MERGE_REQUEST_IID": "1",
        "CI_MERGE_REQUEST_PROJECT_PATH": PROJECT,
        "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main",
        **variables,
    }
