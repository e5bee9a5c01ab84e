"""A repository, with or without a working tree. Everything here only reads."""

import os
from pathlib import Path

from lensgate.adapters.git.objects import REGULAR, blobs, list_tree
from lensgate.adapters.git.process import GitRunner, attempt
from lensgate.adapters.git.worktree import worktree_entries
from lensgate.domain.errors import UsageError
from lensgate.domain.text import decode, decode_path, encode_path

_USUAL_NAMES = ("main", "master", "trunk", "develop")


class Repository(GitRunner):
    @classmethod
    def find(cls, start: Path) -> "Repository | None":
        """Return the repository that contains a folder, if any. GIT_DIR is ignored."""
        if not start.is_dir():
            raise UsageError(f"{start} is not a folder.", "Give --repo the folder of a git repository.")
        found = attempt(start, ["rev-parse", "--is-inside-work-tree", "--absolute-git-dir"], {})
        if found.returncode:
            if b"not a git repository (or any" in found.stderr:
                return None
            raise UsageError(f"git cannot open the repository at {start}: {decode(found.stderr).strip()}")
        inside, _, rest = found.stdout.partition(b"\n")
        git_dir = _path(rest)
        if inside == b"true":
            return cls(_path(cls(start).run("rev-parse", "--show-toplevel")), False, _hook_variables(git_dir))
        return cls(git_dir, True, _hook_variables(git_dir))

    def resolve(self, ref: str) -> str:
        """Return the id of the commit that a ref names."""
        if ref and not ref.startswith(("-", "^")) and "\0" not in ref:
            done = self.attempt("rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}")
            # git would prefer a tag, and anyone who can push one could then choose the base.
            if b"is ambiguous" in done.stderr:
                raise UsageError(f"{ref!r} names more than one thing.", "Give the full name, such as refs/heads/NAME.")
            if not done.returncode:
                return done.stdout.decode().strip()
        remedy = "Give one branch, tag or commit." if ".." in ref else "Check the spelling, or fetch it first."
        raise UsageError(f"{ref!r} is not a commit in {self.root}.", remedy)

    def head(self) -> str | None:
        """Return HEAD's commit id, or None before the first commit."""
        return self.run("rev-parse", "--quiet", "--verify", "HEAD^{commit}", ok=(0, 1)).decode().strip() or None

    def branch_of(self, ref: str) -> str | None:
        """Return the full name of the branch that a ref names, or else of the only local one at its commit."""
        named = self.attempt("rev-parse", "--symbolic-full-name", "--verify", "--end-of-options", ref).stdout.split()
        if not (named and named[0].startswith((b"refs/heads/", b"refs/remotes/"))):
            named = self.run("branch", "--format=%(refname)", "--points-at", self.resolve(ref)).split(b"\n")
            named = [name for name in named if name.startswith(b"refs/heads/")]
        return named[0].decode(errors="replace") if len(named) == 1 else None

    def merging_from(self, tip: str) -> str | None:
        """Return the commit that an unfinished merge brings in, if the branch with this tip contains it."""
        note = self.root / _path(self.run("rev-parse", "--git-path", "MERGE_HEAD"))
        commit = note.read_text().partition("\n")[0] if note.is_file() else None
        return commit if commit and self.is_ancestor(commit, tip) else None

    def is_ancestor(self, commit: str, tip: str) -> bool:
        return not self.attempt("merge-base", "--is-ancestor", commit, tip).returncode

    def default_branch(self) -> str | None:
        """Return the default branch's full ref. The remote's is preferred: a local one may be stale or unreviewed."""
        listing = self.run("for-each-ref", "--format=%(refname) %(symref)", "refs/heads", "refs/remotes")
        refs = dict(row.partition(" ")[::2] for row in os.fsdecode(listing).split("\n")[:-1])
        remotes = sorted({name.split("/")[2] for name in refs if name.startswith("refs/remotes/")})
        places = [f"refs/remotes/{remote}" for remote in remotes if remote == "origin" or len(remotes) == 1]
        for name in [f"{place}/{branch}" for place in [*places, "refs/heads"] for branch in ("HEAD", *_USUAL_NAMES)]:
            if name in refs:
                return refs[name] or name
        if self.bare:
            own = os.fsdecode(self.run("symbolic-ref", "--quiet", "HEAD", ok=(0, 1))).strip()
            return own if own in refs else None
        return next(iter(refs)) if len(refs) == 1 and not remotes and not self.remote_url() else None

    def remote_url(self) -> str | None:
        """Return the address of `origin`, or else of the first remote."""
        listing = decode(self.run("config", "-z", "--get-regexp", r"^remote\..*\.url$", ok=(0, 1)))
        urls = [record.partition("\n") for record in listing.split("\0")[:-1]]
        return next((url for key, _, url in urls if key == "remote.origin.url"), urls[0][2] if urls else None)

    def common_dir(self) -> Path:
        """Return the git folder that all linked working trees share."""
        return (self.root / _path(self.run("rev-parse", "--git-common-dir"))).resolve()

    def read_tree(self, commit: str, folder: str) -> dict[str, bytes]:
        """Return the files below a folder, by path from the repository's root."""
        entries = list_tree(self, commit, folder.rstrip("/"))
        for path, entry in entries.items():
            if entry.mode not in REGULAR:
                remedy = "Commit a regular file or folder in its place."
                raise UsageError(f"{path} is a symlink or a submodule.", remedy)
        contents = [blob.read() for blob in blobs(self, [entry.oid for entry in entries.values()])]
        return dict(zip(entries, contents, strict=True))

    def read_file(self, commit: str, path: str) -> bytes | None:
        """Return a file's content at a commit, or None if it is not a regular file there."""
        if {"", ".", ".."} & set(path.split("/")) or "\0" in path:
            return None
        entry = list_tree(self, commit, os.fsdecode(encode_path(path))).get(path)
        return self.run("cat-file", "blob", entry.oid) if entry and entry.mode in REGULAR else None

    def uncommitted(self, folder: str) -> list[str]:
        """Return the paths below a folder that differ from HEAD, including untracked ones."""
        if self.bare:
            return []
        entries = worktree_entries(self, self.head(), folder)
        return sorted({side.path for entry in entries for side in entry.sides} | set(self.untracked(folder)))

    def untracked(self, *folders: str) -> list[str]:
        """Return the files that are neither tracked nor ignored. A nested repository ends in a slash."""
        listing = self.run("ls-files", "-z", "--others", "--exclude-standard", "--", *folders)
        return [decode_path(name) for name in listing.split(b"\0")[:-1]]


def _path(output: bytes) -> Path:
    return Path(os.fsdecode(output.removesuffix(b"\n")))


def _hook_variables(git_dir: Path) -> dict[str, str]:
    """Return a hook's variables for this repository: `commit -a`'s temporary index, a push's quarantine folder."""
    kept = {}
    index, objects = (Path(os.environ.get(name, "")).resolve() for name in ("GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY"))
    if index.is_file() and index.parent == git_dir.resolve():
        kept["GIT_INDEX_FILE"] = str(index)
    if objects.parent == (git_dir / "objects").resolve():
        kept |= {"GIT_OBJECT_DIRECTORY": str(objects), "GIT_ALTERNATE_OBJECT_DIRECTORIES": str(objects.parent)}
    return kept
