"""A pull or merge request and its comments, in terms that fit either forge."""

from datetime import datetime
from typing import Annotated

from pydantic import StringConstraints

from lensgate.domain.base import Frozen

CommitId = Annotated[str, StringConstraints(pattern=r"^([0-9a-f]{40}|[0-9a-f]{64})$")]


class Account(Frozen):
    id: int
    """The stable identifier. A login can pass to someone else."""
    login: str
    bot: bool = False


NOBODY = Account(id=0, login="ghost")
"""Stands for an account that has been deleted."""


class PullRequest(Frozen):
    number: int
    base_ref: str
    """The name of the branch that it would be merged into."""
    base: CommitId | None = None
    """The forge's record of that branch's commit, which can lag behind its tip. GitLab's listing has none."""
    head: CommitId
    head_ref: str = ""
    labels: tuple[str, ...] = ()
    title: str = ""
    description: str = ""
    author: Account = NOBODY
    draft: bool = False
    open: bool = True


class Span(Frozen):
    """The lines of a commit's file that a comment is on."""

    commit: str
    path: str
    first: int
    last: int
    relative: bool = False
    """A suggestion there says which lines it replaces, counting from the last. Otherwise it replaces all of them."""


class Comment(Frozen):
    id: int
    node: str
    """Its id in the forge's GraphQL API."""
    on_line: bool
    author: Account
    body: str
    created_at: datetime
    url: str = ""
    span: Span | None = None
    """Where the forge has it now. None unless it is on lines of the new file."""


class Anchor(Frozen):
    """A line of the diff. An added one has no old number, and a removed one no new number."""

    path: str
    old_path: str
    line: int | None
    old_line: int | None


class LineComment(Frozen):
    """A comment that is yet to be posted."""

    anchor: Anchor
    body: str
    span: Span | None = None
    """Lines to cover in place of the anchor's, for a suggestion."""
