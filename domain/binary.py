"""Tell text from binary by both name and content, since the author of a change controls each of them."""

import re
from collections.abc import Iterable
from itertools import chain

from lensgate.domain.text import decode, wide_encoding

SAMPLE_BYTES = 32 * 1024
"""The size of the first sample that `is_binary` reads. It is enough for a file in a known format."""
CHUNK_BYTES = 1 << 20

_SOURCE_EXTENSION = re.compile(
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
_BINARY_EXTENSION = re.compile(
    r"7z|a|aab|aar|aiff?|apk|arrow|avi|avif|avro|bin|blend|bmp|br|bz2|cab|ckpt|class|crx|cur|db|deb|der|dex|dll|dmg"
    r"|docx?|ds_store|duckdb|dylib|ear|efi|egg|elf|eot|epub|exe|fbx|feather|flac|gem|gguf|gif|glb|gz|h5|hdf5|heic|icc"
    r"|icns|ico|img|ipa|iso|jar|jks|jpe?g|keystore|ko|lib|lz4|m4[av]|mkv|mmdb|mo|mov|mp[34]|msi|nib|node|np[yz]|nupkg"
    r"|o|obj|od[gpst]|ogg|onnx|opus|orc|otf|out|p12|parquet|pb|pcap|pdb|pdf|pfx|pickle|pkl|png|pptx?|psd|pt|py[cd]|rar"
    r"|rlib|rpm|safetensors|so|sqlite3?|swf|tar|tflite|tgz|tiff?|tt[cf]|vsix|war|wasm|wav|web[mp]|whl|woff2?|xcf"
    r"|xlsx?|xpi|xz|zip|zst|gpg|typelib"
)
_MAGIC = (
    b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*", b"\0\0\1\0", b"PK\3\4", b"\x1f\x8b", b"\xfd7zXZ", b"7z\xbc\xaf",
    b"\x28\xb5\x2f\xfd", b"\x7fELF", b"MZ\x90\0", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"\0asm",
    b"SQLite format 3\0", b"\0\1\0\0", b"\xd0\xcf\x11\xe0", b"\x93NUMPY", b"\xde\x12\x04\x95",
    b"TZif\0", b"TZif2\0", b"TZif3\0",
)  # fmt: skip
# Source code can start with any of these.
_PRINTABLE_MAGIC = (
    b"GIF8", b"BM", b"RIFF", b"%PDF", b"BZh", b"MZ", b"!<arch>", b"wOF", b"OTTO", b"OggS", b"ID3", b"PAR1",
)  # fmt: skip
_CONTROLS = bytes([*range(8), *range(14, 27), *range(28, 32)])
_NOISE = re.compile("[\0-\7\16-\32\34-\37\ufffd]+")
_MANY_BREAKS = 64
_PRINTABLE = bytes(byte in b"\t\n\r" or 32 <= byte < 127 for byte in range(256))
_WORD = re.compile(rb"[a-z]{3}|[A-Z]{3}")
_SYNTAX = re.compile(rb"[ \t(=;|`<$]")
_LONG_RUN = 64
_ASCII_TABLE = bytes(range(32, 127))


def has_source_name(path: str) -> bool:
    name = path.rpartition("/")[2].lower()
    return name in _SOURCE_NAMES or bool(_SOURCE_EXTENSION.fullmatch(extension(path)))


def has_binary_name(path: str) -> bool:
    return bool(_BINARY_EXTENSION.fullmatch(extension(path)) or re.search(r"\.so(?:\.\d{1,9}){1,4}\Z", path))


def extension(path: str) -> str:
    _, dot, ending = path.rpartition("/")[2].rpartition(".")
    return ending.lower() if dot else ""


def is_known_format(path: str, head: bytes, *, executable: bool = False) -> bool:
    """Whether the name or magic number shows a binary format, whose readable strings need no review."""
    if has_binary_name(path):
        return not executable or head.startswith(_MAGIC + _PRINTABLE_MAGIC)
    # An ending that we do not know may be a language's, as may a name like Podfile. A version number is neither.
    if extension(path)[:1].isalpha() or path.endswith("file") or not head.startswith(_MAGIC):
        return False
    # A shell skips the lines it cannot run, and refuses a file only for a NUL in the first.
    return not executable or b"\0" in head[:80].partition(b"\n")[0]


def is_binary(path: str, data: bytes, *, executable: bool = False, rest: Iterable[bytes] = ()) -> bool:
    """Whether the file holds nothing for a reviewer to read. A doubtful file counts as text, and is reviewed.

    `rest` is what follows `data`, and is read only as far as needed.
    """
    if has_source_name(path) or data.startswith(b"#!"):
        return False
    sample = data[:SAMPLE_BYTES]
    if wide := wide_encoding(sample):
        sample = decode(sample).encode()
    if not _looks_binary(sample):
        return False
    if is_known_format(path, sample, executable=executable):
        return True
    if executable and not sample.startswith(_MAGIC + _PRINTABLE_MAGIC) and not has_binary_name(path):
        return False
    carried = b"\n"
    for chunk in chain((data[at : at + CHUNK_BYTES] for at in range(0, len(data), CHUNK_BYTES)), rest):
        joined = carried + (chunk.replace(b"\0", b"") if wide else chunk)
        if _holds_readable(joined):
            return False
        carried = joined[-_LONG_RUN:]
    return True


def _looks_binary(sample: bytes) -> bool:
    controls = len(sample) - len(sample.translate(None, _CONTROLS))
    magic = sample.startswith(_MAGIC + _PRINTABLE_MAGIC)
    if not controls or (not magic and controls * 50 < len(sample)):
        return False
    pieces = _NOISE.split(sample.decode("utf-8", "replace"))
    if magic and len(pieces) > _MANY_BREAKS:
        return True
    readable = sum(len(piece) for piece in pieces if len(piece) >= 12 and re.search(r"[\s(]", piece))
    # NULs are left out of the total, or padding with them would outweigh any script.
    return readable * 2 <= len(sample) - sample.count(0)


def _holds_readable(chunk: bytes) -> bool:
    """Whether some line or printable run reads as text, and is too long to have occurred by chance."""
    stretches = chunk.translate(_PRINTABLE).count(b"\0\1")
    shortest = 9 + stretches.bit_length() * 3 // 4
    lines = re.findall(rb"\n([\t\r -~]{%d,}+)(?=\n|\Z)" % max(3, shortest - 11), chunk)
    runs = (run for run in re.findall(rb"[\t\n\r -~]{%d,}+" % shortest, chunk) if run not in _ASCII_TABLE)
    readable = (len(run) >= _LONG_RUN or (_WORD.search(run) and _SYNTAX.search(run)) for run in runs)
    return any(map(_WORD.search, lines)) or any(readable)
