"""Which files an import points at, judged from paths alone: no build file is read."""

from collections.abc import Sequence

from lensgate.adapters.code.imports import Binding
from lensgate.adapters.code.languages import family
from lensgate.domain.surroundings import nearest

_STANDS_FOR_FOLDER = {"py": ("__init__",), "js": ("index",), "rs": ("mod", "lib")}
_MOST_FILES = 12
_MOST_STEPS = 8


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
    def __init__(self, paths: Sequence[str]) -> None:
        self._folders: dict[tuple[str, str], list[str]] = {}
        # By language, then a module's last steps, last first: ("py", "models", "shop").
        self._endings: dict[tuple[str, ...], list[str]] = {}
        self._nearest: dict[tuple[str, ...], list[str]] = {}
        packages = {path.removesuffix("/__init__.py") for path in paths if path.endswith("/__init__.py")}
        for path in paths:
            kin = family(path)
            self._folders.setdefault((kin, path.rpartition("/")[0]), []).append(path)
            key = _key(kin, module_of(path))
            # Inside a package, `typing.py` is not what `import typing` means.
            inside = kin == "py" and path.removesuffix("/__init__.py").rpartition("/")[0] in packages
            for length in range(3 if inside else 2, len(key) + 1):
                self._endings.setdefault(key[:length], []).append(path)

    def siblings(self, path: str) -> list[str]:
        """The other files of its language in its folder."""
        folder = self._folders.get((family(path), path.rpartition("/")[0]), [])
        return [other for other in folder if other != path]

    def imported(self, origin: str, binding: Binding) -> list[str]:
        """Empty for a library outside the repository. The imported name may itself be a module."""
        outer = self._ending(origin, binding.module)
        inner = self._ending(origin, (*binding.module, binding.original)) if binding.original else ()
        # In `from web import util`, just any `util.py` will not do once `web` is known to be elsewhere.
        endings = (inner, outer) if len(inner) > 2 or not outer else (outer,)
        return list(dict.fromkeys(path for ending in endings for path in self._files(origin, ending)))

    def named(self, origin: str, module: Sequence[str]) -> list[str]:
        """The files whose path ends in the most of the module's steps, nearest first."""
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
            self._nearest[key] = nearest(origin, paths)[:_MOST_FILES]
        return self._nearest[key]


def _key(kin: str, module: Sequence[str]) -> tuple[str, ...]:
    return kin, *[fold(step) for step in reversed(module) if step != "src"][:_MOST_STEPS]
