"""Which files an import points at, judged from paths alone: no build file is read."""

from collections.abc import Iterable, Sequence
from itertools import takewhile

from lensgate.adapters.code.imports import Binding
from lensgate.adapters.code.languages import family
from lensgate.domain.surroundings import nearest

_STANDS_FOR_FOLDER = {"py": ("__init__",), "js": ("index",), "rs": ("mod", "lib")}
_MOST_FILES = 12


def fold(name: str) -> str:
    """`userService`, `user_service` and `user.service` are one name."""
    return name.lower().replace("_", "").replace("-", "").replace(".", "")


def module_of(path: str) -> list[str]:
    """The steps by which other files import this one. Go imports folders."""
    *folders, name = path.split("/")
    stem, kin = name.rpartition(".")[0] or name, family(path)
    steps = folders if kin == "go" or stem in _STANDS_FOR_FOLDER.get(kin, ()) else [*folders, stem]
    return [step for step in steps if step != "src"]


class Modules:
    def __init__(self, paths: Iterable[str]) -> None:
        self._named: dict[tuple[str, str], list[str]] = {}
        self._folders: dict[tuple[str, str], list[str]] = {}
        self._best: dict[tuple[str, ...], list[str]] = {}
        for path in paths:
            kin = family(path)
            self._folders.setdefault((kin, path.rpartition("/")[0]), []).append(path)
            if steps := module_of(path):
                self._named.setdefault((kin, fold(steps[-1])), []).append(path)

    def siblings(self, path: str) -> list[str]:
        """The other files of its language in its folder."""
        folder = self._folders.get((family(path), path.rpartition("/")[0]), [])
        return [other for other in folder if other != path]

    def imported(self, origin: str, binding: Binding) -> list[str]:
        """Empty for a library outside the repository. The imported name may itself be a module."""
        inner = self.named(origin, (*binding.module, binding.original)) if binding.original else []
        outer = self.named(origin, binding.module)
        if outer and inner and _shared((*binding.module, binding.original), inner[0]) < 2:
            inner = []
        return list(dict.fromkeys(inner + outer))

    def named(self, origin: str, module: Sequence[str]) -> list[str]:
        """The files whose path ends in the most of the module's steps."""
        kin, module = family(origin), [step for step in module if step != "src"]
        if (best := self._best.get((kin, *module))) is None:
            paths = self._named.get((kin, fold(module[-1])), []) if module else []
            scores = {path: _shared(module, path) for path in paths}
            most = max(scores.values(), default=0)
            best = self._best[kin, *module] = [path for path in paths if scores[path] == most]
        return nearest(origin, best)[:_MOST_FILES]


def _shared(module: Sequence[str], path: str) -> int:
    pairs = zip(reversed(module), reversed(module_of(path)), strict=False)
    return sum(takewhile(bool, (fold(step) == fold(folder) for step, folder in pairs)))
