"""Expected failures. Each says what went wrong and what to do about it; anything else is a crash."""

from collections.abc import Iterable
from typing import ClassVar, NamedTuple


class LensgateError(Exception):
    """The base of every error that lensgate raises on purpose."""

    exit_code: ClassVar[int] = 3

    def __init__(self, message: str, remedy: str = "") -> None:
        super().__init__(f"{message} {remedy}".strip())
        self.message = message
        self.remedy = remedy


class UsageError(LensgateError):
    """The flags or the input are wrong. Raised before any model is called."""

    exit_code = 2


class Problem(NamedTuple):
    """One fault in a file that a user wrote."""

    file: str
    key: str
    message: str
    remedy: str = ""

    def __str__(self) -> str:
        place = f"{self.file}: {self.key}" if self.key else self.file
        return f"{place}: {self.message} {self.remedy}".strip()


class ConfigError(UsageError):
    """Lists every problem in the configuration, so that one run reports them all."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(problems)
        count = "a problem" if len(self.problems) == 1 else f"{len(self.problems)} problems"
        super().__init__("\n  ".join([f"The configuration has {count}:", *map(str, self.problems)]))


class GitError(LensgateError):
    """git failed for a reason that is not the user's input."""


class StoreError(LensgateError):
    """The store could not be read or written."""


class ForgeError(LensgateError):
    """GitHub or GitLab refused a request or could not be reached."""
