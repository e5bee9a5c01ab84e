"""Build a check's environment: this process's, without anything that may be a credential."""

import re
from collections.abc import Collection, Mapping

from lensgate.domain.masking import find_passwords, mask

# Broad on purpose: a variable that a build misses is soon noticed, and a leaked key is not.
_SECRET_NAME = re.compile(
    r"KEYS?(?![A-Z])|TOKEN(?!IZ)|SECRET|PASSW|PASSPHRASE|CREDENTIAL|AUTH(?!OR(?!IZ))|COOKIE|JWT|WEBHOOK|ASKPASS"
    r"|_(PAT|PASS|PWD)$",
    re.IGNORECASE,
)
_SERVICE_NAME = re.compile(
    r"(ANTHROPIC|OPENAI|GEMINI|GOOGLE|VERTEX(AI)?|AZURE|AWS|LITELLM|PREFECT|LENSGATE|ACTIONS|INPUT)_"
    # Files through which a step of a GitHub workflow steers the later ones.
    r"|GITHUB_(ENV|PATH|OUTPUT|STATE|STEP_SUMMARY)$"
    # The rest of git's variables point at the user's repository, or carry configuration such as an HTTP header.
    r"|GIT_(?!AUTHOR_|COMMITTER_|SSL_CA|EXEC_PATH$|CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)$)",
    re.IGNORECASE,
)
_LOGIN_IN_URL = re.compile(r"https?://[^/@\s]{1,4096}@")
# A shorter value may be an ordinary word, such as `disabled`.
_SHORTEST_SECRET = 12


def secrets_in(environ: Mapping[str, str], key_names: Collection[str]) -> list[str]:
    """Return the values that must reach neither a check nor a report, longest first."""
    values = {value for name, value in environ.items() if name in key_names or _SECRET_NAME.search(name)}
    # One that starts with a slash only says where a credential is.
    found = (value for value in values if len(value) >= _SHORTEST_SECRET and not value.startswith("/"))
    return sorted(found, key=lambda value: (-len(value), value))


def secrets_set_by(command: str | tuple[str, ...]) -> list[str]:
    """Return the secrets written in a command. Its output may repeat one without the name that identifies it."""
    text = command if isinstance(command, str) else " ".join(command)
    values = {text[span.start : span.end] for span in find_passwords(text)}
    return sorted((each for each in values if len(each) >= _SHORTEST_SECRET), key=lambda each: (-len(each), each))


def environment_for_checks(environ: Mapping[str, str], key_names: Collection[str]) -> dict[str, str]:
    """Return the variables that a check may see. `key_names` are those configured to hold a model's key."""
    secrets = secrets_in(environ, key_names)

    def harmless(name: str, value: str) -> bool:
        if name in key_names or _SECRET_NAME.search(name) or _SERVICE_NAME.match(name):
            return False
        return not (_LOGIN_IN_URL.search(value) or mask(value) != value or any(each in value for each in secrets))

    return {name: value for name, value in environ.items() if name in ("PATH", "HOME") or harmless(name, value)}
