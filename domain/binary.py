"""Decide whether a file is text, binary, or neither.

A file with an asset's ending and a control byte is binary, unless it is executable, starts with `#!` or is linked to
under another kind of name. Every other file is shown as text or, where text would misrepresent it, withheld.
"""

import re
from collections.abc import Sequence

from lensgate.domain.change import Content
from lensgate.domain.text import decode, wide_encoding

SAMPLE_BYTES = 1 << 20
"""How much of a file's start is enough for `classify`, unless it is UTF-16 or UTF-32."""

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
    r"|xlsx?|xpi|xz|zip|zst|gpg|typelib|aac|ai|accdb|bcmap|binpb|caf|car|cer|cr2|crl|dat|dbf|dcm|dds|dng|dwg|eps|exr"
    r"|fig|flv|gpkg|hdr|heif|idx|jmod|joblib|jp2|jxl|kdbx|ktx2?|lockb|lottie|lzma|mat|mbtiles|mdb|midi?|mlmodel|mpe?g"
    r"|nc|nef|ogv|p7[bs]|pack|pak|pbf|pcapng|pcm|pfb|ply|ppm|raw|rdata|rdb|rds|res|riv|sh[px]|sketch|snk|stl|svgz|tga"
    r"|tfrecords?|truststore|txz|uasset|umap|unitypackage|usdz|wm[afv]|xcuserstate|xls[bm]|dump|enc|syso"
)
# Whatever runs these either obeys a byte order mark or stops at it. A shell, for one, skips it and runs the bytes.
_WIDE_EXTENSION = re.compile(
    r"adm[lx]|c|cc|config|cpp|cs|css|csv|cxx|go|h|hpp|html?|idl|in[fi]|iss|java|js|json|kt|log|manifest|md|mq[45h]|ns[hi]"
    r"|pas|plist|properties|\w+proj|ps[dm]?1|py|rc2?|reg|res[wx]|rs|rst|sln|sql|srt|strings|swift|ts|tsv|txt|vbs?|wxs"
    r"|xaml|xml|xsd|ya?ml"
)
# Both bytes of such a character can be printable, so an ASCII script can pass for a row of them.
_AMBIGUOUS = re.compile("[^\0-\u08ff]")
_CONTROLS = bytes([*range(8), *range(14, 27), *range(28, 32)])


def classify(names: Sequence[str], data: bytes, *, executable: bool = False) -> Content:
    """Classify a file that goes by all of these names: its own, and those of the symlinks that lead to it."""
    if all(map(has_binary_name, names)) and not executable and not data.startswith(b"#!") and _controls(data):
        return "binary"
    if wide_encoding(data):
        if wide_text_may_hide_code(names, data, executable=executable):
            return "withheld"
        data = decode(data).encode()
    return "withheld" if is_noise(data) else "text"


def is_noise(data: bytes) -> bool:
    """Whether control bytes are too many to be strays in text. One random byte in ten is a control byte."""
    return _controls(data) > 100 + len(data) // 50


def wide_text_may_hide_code(names: Sequence[str], data: bytes, *, executable: bool = False) -> bool:
    """Whether a program might read ASCII where UTF-16 or UTF-32 shows other characters."""
    marked = wide_encoding(data) in ("utf-16", "utf-32")
    obeyed = marked and not executable and all(_WIDE_EXTENSION.fullmatch(extension(name)) for name in names)
    return not obeyed and bool(_AMBIGUOUS.search(decode(data)))


def _controls(data: bytes) -> int:
    return len(data) - len(data.translate(None, _CONTROLS))


def has_source_name(path: str) -> bool:
    name = path.rpartition("/")[2].lower()
    return name in _SOURCE_NAMES or bool(_SOURCE_EXTENSION.fullmatch(extension(path)))


def has_binary_name(path: str) -> bool:
    return bool(_BINARY_EXTENSION.fullmatch(extension(path)) or re.search(r"\.so(?:\.\d{1,9}){1,4}\Z", path))


def extension(path: str) -> str:
    _, dot, ending = path.rpartition("/")[2].rpartition(".")
    return ending.lower() if dot else ""
