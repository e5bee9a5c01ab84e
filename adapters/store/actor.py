"""Who is running lensgate. It is what their environment says, and no proof of identity."""

import getpass
import os
import subprocess
from contextlib import suppress
from pathlib import Path

_CI_ACTORS = ("GITHUB_TRIGGERING_ACTOR", "GITHUB_ACTOR", "GITLAB_USER_LOGIN")


def current_actor(root: Path | None = None) -> str:
    """CI comes first, as git's identity there is a robot's. `root` is the repository, by default the current one."""
    for name in _CI_ACTORS:
        if actor := os.environ.get(name):
            return actor
    with suppress(OSError):
        asked = subprocess.run(["git", "config", "user.email"], cwd=root, capture_output=True, check=False)
        if email := asked.stdout.decode(errors="replace").strip():
            return email
    # A container may run under a user id that has no name.
    with suppress(OSError, KeyError):
        return getpass.getuser()
    return "unknown"
