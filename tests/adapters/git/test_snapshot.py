import pytest

from lensgate.adapters.git.repository import Repository
from lensgate.adapters.git.snapshot import Hit, Snapshot
from lensgate.domain.errors import GitError
from tests.support.reading import read


def test_a_snapshot_is_pinned_masked_and_keeps_to_tracked_text(repo):
    (repo.path / "link.py").symlink_to("kept.py")
    secret = 'check(password="' + 'hunter22")\n'
    files = {"kept.py": "checked\n" + secret, "edited.py": "check\n", "gone.py": "check\n", "a.lock": "check\n"}
    repo.commit(
        {**files, "blob": b"check\0" + bytes(range(256)) * 4 + b"\1\xff" * 500, ".gitattributes": "*.py -diff\n"}
    )
    repo.write({"edited.py": "\n\n" + secret, "gone.py": None, "untracked.py": "check\n"})
    snapshot = Snapshot(read(repo.path).revision, ["*.lock"])
    repo.commit({"edited.py": "moved on\n"})
    masked = 'check(password="[MASKED:password]")'
    assert snapshot.paths() == [".gitattributes", "edited.py", "kept.py"]
    assert snapshot.grep(["check", "-x"]) == [Hit("edited.py", 3, masked), Hit("kept.py", 2, masked)]
    assert snapshot.grep(["hunter22"]) == []
    assert snapshot.read_many([*files, "blob", "link.py", "untracked.py"]) == {
        "kept.py": f"checked\n{masked}\n",
        "edited.py": f"\n\n{masked}\n",
    }


@pytest.mark.parametrize("pcre", [True, False])
def test_committed_utf16_and_utf32_files_are_searched(repo, monkeypatch, pcre):
    text = 'checked\ncheck(password="' + 'hunter22")\n'
    wide = {f"{codec}.cs": text.encode(codec) for codec in ("utf-16", "utf-16-be", "utf-16-le", "utf-32")}
    repo.commit({**wide, "nul.cs": "// \0\n" + text.partition("\n")[2], "vendor.cs": text.encode("utf-16")})
    snapshot = Snapshot(read(repo.path).revision, ["vendor.cs"])
    run = Repository.run

    def run_without_pcre(self, *args, **options):
        if "-P" in args:
            raise GitError("cannot use Perl-compatible regexes when not compiled with USE_LIBPCRE")
        return run(self, *args, **options)

    if not pcre:
        monkeypatch.setattr(Repository, "run", run_without_pcre)
    masked = 'check(password="[MASKED:password]")'
    assert snapshot.grep(["check"]) == [Hit(path, 2, masked) for path in sorted([*wide, "nul.cs"])]
    assert snapshot.grep(["hunter22"]) == []
