"""Text or binary, decided from name and content together, since the author of a change controls each of them."""

import re

from lensgate.domain.text import decode, wide_encoding

SAMPLE_BYTES = 32 * 1024
"""How much of a file `is_binary` needs to see."""

_SOURCE = re.compile(
    r"asm|aspx?|astro|awk|bash|bashrc|bat|bazel|bzl|c|cc|cfg|cgi|cjs|clj|cmake|cmd|conf|cpp|cs|cshtml"
    r"|csproj|css|csv|cts|cxx|dart|dockerfile|env|envrc|erb|erl|exs?|fish|fs|gemspec|gitattributes|gitignore"
    r"|gitmodules|go|gradle|graphql|groovy|h|hcl|hpp|hs|html?|inc|ini|ipynb|j2|java|jinja|jl"
    r"|js|json|jsp|jsx|ksh|kts?|less|lua|m|md|mjs|mk|ml|mm|mts|nix|npmrc|php\d?|phtml|pl|pm|profile"
    r"|properties|proto|ps1|psm1|py|pyi|pyw|pyx|r|rake|rb|rs|rst|scala|scss|service|sh|sol|sql|svelte|svg"
    r"|swift|tcl|tf|toml|ts|tsx|txt|vbs?|vue|xml|ya?ml|zig|zsh|zshrc"
)
_SOURCE_NAMES = (
    "configure", "containerfile", "dockerfile", "gemfile", "gnumakefile", "gradlew", "jenkinsfile", "justfile",
    "makefile", "rakefile", "vagrantfile",
)  # fmt: skip
_BINARY = re.compile(
    r"7z|a|aar|apk|avi|avif|bin|bmp|bz2|class|db|deb|dll|dmg|docx?|dylib|eot|exe|flac|gif|gz|heic|icns|ico|iso|jar"
    r"|jpe?g|mkv|mo|mov|mp[34]|np[yz]|o|od[pst]|ogg|onnx|otf|parquet|pdf|png|pptx?|psd|pyc|rar|rpm|safetensors|so"
    r"|sqlite3?|tar|tgz|tiff?|ttf|war|wasm|wav|web[mp]|whl|woff2?|xlsx?|xz|zip|zst"
)
_MAGIC = (
    b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"BM", b"RIFF", b"II*\0", b"MM\0*", b"\0\0\1\0", b"%PDF", b"PK\3\4",
    b"\x1f\x8b", b"BZh", b"\xfd7zXZ", b"7z\xbc\xaf", b"\x28\xb5\x2f\xfd", b"\x7fELF", b"MZ", b"\xcf\xfa\xed\xfe",
    b"\xca\xfe\xba\xbe", b"\0asm", b"!<arch>", b"SQLite format 3\0", b"wOF", b"OTTO", b"\0\1\0\0", b"OggS", b"ID3",
    b"\xd0\xcf\x11\xe0", b"PAR1", b"\x93NUMPY", b"\xde\x12\x04\x95",
)  # fmt: skip
_CONTROLS = bytes([*range(8), *range(14, 27), *range(28, 32)])
_NOISE = re.compile("[\0-\7\16-\32\34-\37\ufffd]+")
_MANY_BREAKS = 64


def has_source_name(path: str) -> bool:
    name = path.rpartition("/")[2].lower()
    return name in _SOURCE_NAMES or bool(_SOURCE.fullmatch(_ending(path)))


def has_binary_name(path: str) -> bool:
    return bool(_BINARY.fullmatch(_ending(path)))


def _ending(path: str) -> str:
    _, dot, ending = path.rpartition("/")[2].rpartition(".")
    return ending.lower() if dot else ""


def is_binary(path: str, data: bytes, *, executable: bool = False) -> bool:
    """Whether there is nothing in the file for a reviewer to read. Doubt goes to text, which is then reviewed."""
    if has_source_name(path) or data.startswith(b"#!"):
        return False
    sample = data[:SAMPLE_BYTES]
    if wide_encoding(sample):
        sample = decode(sample).encode()
    controls = len(sample) - len(sample.translate(None, _CONTROLS))
    known_format = sample.startswith(_MAGIC)
    if not controls or (not known_format and controls * 50 < len(sample)):
        return False
    # A shell skips the lines it cannot run, so an executable in no known format is a script.
    if executable and not known_format and not has_binary_name(path):
        return False
    pieces = _NOISE.split(sample.decode("utf-8", "replace"))
    if known_format and len(pieces) > _MANY_BREAKS:
        return True
    readable = sum(len(piece) for piece in pieces if len(piece) >= 12 and re.search(r"[\s(]", piece))
    # NULs are left out of the total, or padding with them would outweigh any script.
    return readable * 2 <= len(sample) - sample.count(0)
