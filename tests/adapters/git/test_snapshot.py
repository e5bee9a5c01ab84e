from lensgate.adapters.git.snapshot import Hit, Snapshot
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
