"""A starter file for a project's own lens."""

from pathlib import Path

from lensgate.adapters.config.fields import check_name
from lensgate.adapters.config.folder import FOLDER, intended_path
from lensgate.adapters.config.library import builtin_files
from lensgate.adapters.config.load import load_lenses
from lensgate.adapters.config.scaffold import write_new
from lensgate.adapters.git.repository import Repository
from lensgate.domain.errors import UsageError
from lensgate.domain.stakeholder.lens_rules import RESERVED_NAMES, by_any_name
from lensgate.domain.text import fill_template


def write_lens(name: str, panel: str, repo: Repository | None, start: Path, config_dir: Path | None) -> Path:
    """Write a valid lens where lenses are read from, and return its path. It never replaces a file or another lens."""
    path = f"lenses/{name}.md"
    try:
        check_name(name)
    except ValueError as error:
        raise UsageError(error.args[0], "Use up to 64 letters, digits, `-` and `_`.") from None
    if name in RESERVED_NAMES or intended_path(path) != path:
        raise UsageError(f"`{name}` is reserved.", "Choose another name.")
    if config_dir is None and (repo.bare if repo else not start.is_dir()):
        raise UsageError(f"{start} is not a working tree.", "Point --repo at one, or name a folder with --config.")
    library = load_lenses(repo, config_dir)
    if name in {*library.voting, *library.contract, *by_any_name(library.stakeholder.values())}:
        raise UsageError(
            f"`{name}` already names a lens.", f"Choose another, or see `lensgate lenses describe {name}`."
        )

    root = config_dir or (repo.root if repo else start)
    if config_dir is None or (config_dir / FOLDER).is_dir():
        path = f"{FOLDER}/{path}"
    [template] = builtin_files("policies", "examples/lenses", f"{panel}.md")
    [(_, written)] = write_new(root, {path: fill_template(template.data.decode(), {"name": name}).encode()})
    if not written:
        raise UsageError(f"{root / path} exists.", "Choose another name, or edit that file.")
    return root / path
