"""Text that tries to act on whatever shows it, and checks that it could not."""

import re
import unicodedata

from markdown_it import MarkdownIt

FRAGMENTS = (
    "\x1b[2J", "\x1b]8;;x\x07", "\x9b1m", "\r", "\u202e", "\u2028", "\x00", "\n", "\n\n", " ", "    ", "\t",
    "::error::x", "\n  ::stop-commands::x", "##[error]x", "##vso[task.complete]", "#", "[", "]", "(", ")", "\\", "|",
    "<script>alert(1)</script>", "<img src=x onerror=alert(1)>", "</details>", '"><a href=x>', "<!-- lensgate -->",
    "![x](https://example.invalid/x.png)", "[x](javascript:x)", "https://example.invalid", "www.example.invalid",
    "\n[x]: /x", "@maintainers", "&#64;maintainers", "#12", "GH-12", "!12", "\n/approve\n", "\n```\n", "\n~~~\n", "`",
    "``", "`" * 300, "\n>>>\n", "\n# x", "\n---\n", "\n===\n", "\n- x", "\n1. x", "**x**", "_x_", "~~x~~", "$x$",
    "=1+1", "{0}", "{{ 7 * 7 }}",
)  # fmt: skip
PAYLOAD = "HOSTILE " + " ".join(FRAGMENTS)
GFM = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def assert_inert_in_a_log(text):
    assert not [char for char in set(text) - {"\n", "\t"} if unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp")]
    assert not [char for char in set(text) if unicodedata.bidirectional(char) in ("RLO", "LRO", "RLI", "LRI", "RLE")]
    assert not [line for line in text.split("\n") if line.lstrip().startswith("::")]
    assert "##[" not in text
    assert "##vso[" not in text.lower()


def assert_inert_markdown(text, tags=()):
    """`tags` is the HTML that the writer itself uses. Returns every token."""
    assert_inert_in_a_log(text)
    assert "<!--" not in text
    assert not re.search(r"^(/|>>>)", text, re.MULTILINE)
    found = {}
    blocks = GFM.parse(text, found)
    assert not found.get("references")
    tokens = [token for block in blocks for token in (block, *(block.children or ()))]
    for token in tokens:
        assert token.type not in ("link_open", "image", "table_open", "blockquote_open", "hr", "s_open", "code_block")
        if token.type.startswith("html"):
            assert set(re.findall(r"<[^>]*>?", token.content)) <= set(tags)
        if token.type == "text":
            assert not re.search(r"@|[#!]\d|GH-\d|://|www\.\w|\$", token.content)
    return tokens


def poisoned(model, payload=PAYLOAD):
    """A copy of a model with the payload in every free string."""

    def poison(value, annotation):
        if hasattr(value, "model_copy"):
            fields = type(value).model_fields
            return value.model_copy(update={n: poison(getattr(value, n), f.annotation) for n, f in fields.items()})
        if isinstance(value, dict):
            return {key + payload: poison(each, str) for key, each in value.items()}
        if isinstance(value, tuple):
            return tuple(poison(each, annotation) for each in value)
        return value + payload if type(value) is str and "Literal" not in str(annotation) else value

    return poison(model, None)
