"""Read import statements and resolve them to files. They are read as text, so broken files work too."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lensgate.adapters.code.languages import family
from lensgate.domain.surrounding_code import LONGEST_LINE, by_proximity

_START = re.compile(
    r"\s*+(?:import[\s{(*]|from \S++ import\b|(?:pub(?:\(\w++\))? )?(?:use [\w:\\{]|mod \w++;)|extern crate "
    r"|using [\w. =]++;|#\s*+include\b|(?:require|include)(?:_relative|_once)?[ (]"
    r"|(?:const|let|var) [^=]++=\s*+require\()"
)
_LONGEST_STATEMENT = 200
_QUOTED = re.compile(r"""["']([^"'\n]++)["']""")
_MEMBER = re.compile(r"(?<!\w)(\w++|\*)(?:(?:\s++as\s++|:\s*+)(\w++))?")
_DOTTED = re.compile(r"(?<![\w.])([\w.]++\*?)(?:\s++as\s++(\w++))?")
_RUST_STEP = re.compile(r"\w++(?: as \w++)?|[{},;*]")
_STANDS_FOR_FOLDER = {"py": ("__init__",), "js": ("index",), "rs": ("mod", "lib")}
_MAX_FILES = 12
_MAX_STEPS = 8


class Binding(NamedTuple):
    local: str
    """What this file calls it; `*` for a wildcard."""
    original: str
    """Its name where it is defined: empty for a whole module, `default` for JavaScript's default export."""
    module: tuple[str, ...]


def import_spans(lines: Sequence[str]) -> Iterator[tuple[int, int]]:
    end = 0
    for start, line in enumerate(lines, 1):
        if start <= end or len(line) > LONGEST_LINE:
            continue
        destructures = line.rstrip() == "const {"
        if not (destructures or _START.match(line)):
            continue
        depth = 0
        for end in range(start, min(len(lines), start + _LONGEST_STATEMENT) + 1):
            row = lines[end - 1]
            depth += row.count("(") + row.count("{") - row.count(")") - row.count("}")
            if depth <= 0 and not row.rstrip().endswith("\\"):
                break
        else:
            end = start
        if not destructures or "require(" in lines[end - 1]:
            yield start, end


def bindings(path: str, statement: str) -> list[Binding]:
    readers = {"py": _python, "js": _javascript, "go": _go, "java": _java, "rs": _rust, "cs": _c_sharp, "php": _php}
    reader = (readers | {"c": _whole_file, "rb": _whole_file}).get(family(path))
    return list(reader(path, re.sub(r"(?<!\S)(?:#|//).*", "", statement.lstrip("# \t")).strip())) if reader else []


def _python(path: str, statement: str) -> Iterator[Binding]:
    source, *names = re.split(r"\bimport\b", statement, maxsplit=1)
    source = source.removeprefix("from").strip()
    dots = len(source) - len(source.lstrip("."))
    module = (*(path.split("/")[:-dots] if dots else ()), *filter(None, source.split(".")))
    if source:
        yield from (Binding(alias or name, name, module) for name, alias in _MEMBER.findall("".join(names)))
        return
    for dotted, alias in _DOTTED.findall("".join(names)):
        parts = tuple(dotted.split("."))
        yield Binding(alias or parts[-1], "", parts)


def _javascript(path: str, statement: str) -> Iterator[Binding]:
    if not (source := _QUOTED.search(statement)):
        return
    target = re.sub(r"(?:/index)?(?:\.[cm]?[jt]sx?)?$", "", source[1])
    if target.startswith("."):
        target = posixpath.normpath(posixpath.join(posixpath.dirname(path), target))
    module = tuple(target.split("/"))
    clause = re.sub(r"\b(?:import|type|from|const|let|var|require)\b", "", statement[: source.start()])
    outside, _, members = clause.partition("{")
    picked = re.match(r"\)\.(\w++)", statement[source.end() :])
    for name, alias in _MEMBER.findall(outside):
        yield Binding(alias or name, picked[1] if picked else "" if alias else "default", module)
    yield from (Binding(alias or name, name, module) for name, alias in _MEMBER.findall(members))


def _go(path: str, statement: str) -> Iterator[Binding]:
    for alias, target in re.findall(r'(?<![\w.])(?:([\w.]++) )?"([^"\n]++)"', statement.removeprefix("import")):
        module = tuple(re.sub(r"/v\d+$", "", target).split("/"))
        yield Binding("*" if alias == "." else alias or module[-1], "", module)


def _java(path: str, statement: str) -> Iterator[Binding]:
    for dotted, alias in _DOTTED.findall(re.sub(r"^import\s++(?:static\s)?", "", statement))[:1]:
        *module, name = dotted.split(".")
        yield Binding(alias or name, name, tuple(module))


def _rust(path: str, statement: str) -> Iterator[Binding]:
    groups: list[list[str]] = [[]]
    steps: list[str] = []
    for step in _RUST_STEP.findall(statement.partition("use ")[2]):
        if step == "{":
            groups.append(groups[-1] + steps)
        elif step not in "},;":
            steps.append(step)
            continue
        elif steps:
            last, _, alias = steps[-1].partition(" as ")
            parts = [part for part in (*groups[-1], *steps[:-1], last) if part not in ("crate", "super", "self")]
            if parts:
                yield Binding(alias or parts[-1], parts[-1], tuple(parts[:-1]))
        if step == "}" and len(groups) > 1:
            groups.pop()
        steps = []


def _c_sharp(path: str, statement: str) -> Iterator[Binding]:
    if found := re.match(r"using (?:static )?(?:(\w++) ?= ?)?([\w.]++);", statement):
        *module, name = found[2].split(".")
        yield Binding(found[1], name, tuple(module)) if found[1] else Binding("*", "", (*module, name))


def _php(path: str, statement: str) -> Iterator[Binding]:
    if not statement.startswith("use "):
        return _whole_file(path, statement)
    return _rust(path, re.sub(r"\b(?:function|const) ", "", statement))


def _whole_file(path: str, statement: str) -> Iterator[Binding]:
    """Read `#include` or `require`, which brings in all of a file, or Ruby's `include` of a module."""
    if named := re.search(r"""["'<]([\w./-]++)[>"']""", statement):
        target = re.sub(r"\.\w++$", "", named[1])
        if target.startswith(".") or statement.startswith("require_relative"):
            target = posixpath.normpath(posixpath.join(posixpath.dirname(path), target))
        yield Binding("*", "", tuple(target.strip("/").split("/")))
    elif named := re.match(r"include (?:::)?([A-Z][\w:]*+)", statement):
        yield Binding("*", "", tuple(named[1].split("::")))


def normalise_name(name: str) -> str:
    """Normalise a name, so that `userService`, `user_service` and `user.service` are equal."""
    return name.lower().replace("_", "").replace("-", "").replace(".", "")


def module_of(path: str) -> list[str]:
    """Return the parts of the name by which other files import this one. Go imports folders."""
    *folders, name = path.split("/")
    stem, language = name.rpartition(".")[0] or name, family(path)
    steps = folders if language == "go" or stem in _STANDS_FOR_FOLDER.get(language, ()) else [*folders, stem]
    return [step for step in steps if step != "src"]


class ModuleIndex:
    def __init__(self, paths: Sequence[str]) -> None:
        self._folders: dict[tuple[str, str], list[str]] = {}
        # By language, then a module's last steps, last first: ("py", "models", "shop").
        self._endings: dict[tuple[str, ...], list[str]] = {}
        self._nearest: dict[tuple[str, ...], list[str]] = {}
        # Kotlin and C# import from a package or namespace, which by custom is a folder.
        self._namespaces: dict[tuple[str, ...], list[str]] = {}
        packages = {path.removesuffix("/__init__.py") for path in paths if path.endswith("/__init__.py")}
        for path in paths:
            language = family(path)
            self._folders.setdefault((language, path.rpartition("/")[0]), []).append(path)
            key = _key(language, module_of(path))
            if path.endswith((".kt", ".cs")):
                folders = re.split(r"[/.]", path.rpartition("/")[0])
                self._namespaces.setdefault(_key(language, folders)[:3], []).append(path)
            # Inside a package, `typing.py` is not what `import typing` means.
            inside = language == "py" and path.removesuffix("/__init__.py").rpartition("/")[0] in packages
            for length in range(3 if inside else 2, len(key) + 1):
                self._endings.setdefault(key[:length], []).append(path)

    def siblings(self, path: str) -> list[str]:
        """Return the other files of the same language in the same folder."""
        folder = self._folders.get((family(path), path.rpartition("/")[0]), [])
        return [other for other in folder if other != path]

    def imported(self, origin: str, binding: Binding) -> list[str]:
        """Return the files an import refers to; none for an external library. The name may itself be a module."""
        outer = self._ending(origin, binding.module)
        inner = self._ending(origin, (*binding.module, binding.original)) if binding.original else ()
        # In `from web import util`, just any `util.py` will not do once `web` is known to be elsewhere.
        endings = (inner, outer) if len(inner) > 2 or not outer else (outer,)
        files = [path for ending in endings for path in self._files(origin, ending)]
        if len(inner) <= 2 and not binding.original[:1].isupper():
            files += self._namespaces.get(_key(family(origin), binding.module)[:3], [])
        return list(dict.fromkeys(files))

    def named(self, origin: str, module: Sequence[str]) -> list[str]:
        """Return the files whose path best matches the end of the module's name, nearest first."""
        return self._files(origin, self._ending(origin, module))

    def _ending(self, origin: str, module: Sequence[str]) -> tuple[str, ...]:
        key = _key(family(origin), module)
        while key and key not in self._endings:
            key = key[:-1]
        return key

    def _files(self, origin: str, ending: tuple[str, ...]) -> list[str]:
        if len(paths := self._endings.get(ending, [])) < 2:
            return paths
        if (key := (origin, *ending)) not in self._nearest:
            self._nearest[key] = by_proximity(origin, paths)[:_MAX_FILES]
        return self._nearest[key]


def _key(language: str, module: Sequence[str]) -> tuple[str, ...]:
    return language, *[normalise_name(step) for step in reversed(module) if step != "src"][:_MAX_STEPS]
