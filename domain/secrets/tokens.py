"""Keys and tokens that their issuers mark with a prefix."""

import re
from collections.abc import Iterator
from functools import cache

from lensgate.domain.secrets.shapes import Span

_SOME_DIGIT = r"(?=[\w-]{0,80}\d)"

# Kind, literal prefix, the rest. Searching for a literal is many times faster than one pattern of alternatives.
_TOKENS = (
    ("jwt", "eyJ", r"[\w-]{8,}+\.e[wy][\w-]++\.(?:[\w-]{16,}+)?"),
    ("aws-access-key", "AKIA", r"[A-Z0-9]{16}\b"),
    ("aws-access-key", "ASIA", r"[A-Z0-9]{16}\b"),
    ("aws-access-key", "ABIA", r"[A-Z0-9]{16}\b"),
    ("aws-access-key", "ACCA", r"[A-Z0-9]{16}\b"),
    ("artifactory-token", "AKCp", r"[A-Za-z0-9]{40,}"),
    ("gitlab-token", "GR1348941", r"[\w-]{20,}"),
    ("github-token", "gh", r"[pousr]_[A-Za-z0-9]{30,}"),
    ("github-token", "github_pat_", _SOME_DIGIT + r"\w{40,}"),
    ("gitlab-token", "gl", r"(?:pat|dt|ft|soat|rt|cbt|imt|ptt|agent|oas)-[\w-]{20,}"),
    ("anthropic-key", "sk-ant-", r"[\w-]{20,}"),
    ("openai-key", "sk-", r"(?:(?:proj|svcacct|admin|or-v1)-[\w-]{20,}|[A-Za-z0-9]{20,})"),
    ("stripe-key", "sk_", r"(?:live|test)_[A-Za-z0-9]{16,}"),
    ("stripe-key", "rk_", r"(?:live|test)_[A-Za-z0-9]{16,}"),
    ("stripe-key", "whsec_", r"[A-Za-z0-9]{24,}"),
    ("slack-token", "xox", r"[abeoprs]-\d[A-Za-z0-9-]{10,}"),
    ("slack-token", "xapp-", r"\d[A-Za-z0-9-]{20,}"),
    ("slack-webhook", "hooks.slack.com/services/", r"(?P<secret>T\w++/B\w++/\w+)"),
    ("google-key", "AIza", r"[\w-]{35,}"),
    ("google-token", "ya29.", r"[\w-]{30,}"),
    ("google-secret", "GOCSPX-", r"[\w-]{24,}"),
    ("azure-key", "AccountKey=", r"(?P<secret>[A-Za-z0-9+/]{40,}+={0,2})"),
    ("sendgrid-key", "SG.", r"[\w-]{22}\.[\w-]{43}"),
    ("npm-token", "npm_", r"[A-Za-z0-9]{36,}"),
    ("pypi-token", "pypi-AgE", r"[\w-]{50,}"),
    ("huggingface-token", "hf_", r"[A-Za-z0-9]{34,}"),
    ("groq-key", "gsk_", r"[A-Za-z0-9]{40,}"),
    ("square-secret", "sq0csp-", r"[\w-]{43}"),
    ("shopify-token", "shp", r"(?:at|ca|pa|ss)_[0-9a-f]{32}"),
    ("digitalocean-token", "dop_v1_", r"[0-9a-f]{64}"),
    ("vault-token", "hvs.", _SOME_DIGIT + r"[\w-]{24,}"),
    ("twilio-key", "SK", r"[0-9a-f]{32}\b"),
    ("telegram-token", ":AA", r"(?<=\d{8}:AA)(?P<secret>[\w-]{33})"),
)


@cache
def _pattern(prefix: str, rest: str) -> re.Pattern[str]:
    literal = re.escape(prefix)
    # A token starts a word, or follows an escape such as `\n` or `%3D`. A JWT never starts inside a run of its own
    # alphabet, which also keeps a run of near misses from being scanned again and again.
    inside = r"[\w-]" if prefix == "eyJ" else "[A-Za-z0-9]"
    edge = rf"(?:(?<!{inside}{literal})|(?<=\\[nrt]{literal})|(?<=%[23][0-9A-F]{literal}))"
    return re.compile(literal + (edge if prefix[0].isalpha() else "") + rest, re.ASCII)


def find_tokens(text: str) -> Iterator[Span]:
    for kind, prefix, rest in _TOKENS:
        if prefix in text:
            for match in _pattern(prefix, rest).finditer(text):
                yield Span(*match.span(match.lastgroup or 0), kind)
