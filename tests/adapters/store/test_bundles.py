import subprocess
import sys
from datetime import UTC, datetime

import pytest

from lensgate.adapters.store.bundles import bundle_folder, remove_abandoned_bundles
from lensgate.domain.errors import StoreError, UsageError
from lensgate.domain.stakeholder.bundle import MAX_BUNDLE_BYTES, Bundle

HOLDER = """
import sys
from lensgate.adapters.store.bundles import bundle_folder
from lensgate.domain.stakeholder.bundle import Bundle
with bundle_folder("other") as folder:
    print(folder.write(Bundle(run_id="other", lens="a", created_at=0)), flush=True)
    sys.stdin.read()
"""


def bundle(**fields):
    return Bundle(**{"run_id": "run", "lens": "a", "created_at": datetime.now(UTC)} | fields)


def files(home):
    return sorted(path.name for path in home.rglob("*") if path.is_file() and path.name != "bundles.lock")


def test_a_live_run_keeps_its_bundles_and_a_killed_one_loses_them(home):
    with subprocess.Popen([sys.executable, "-c", HOLDER], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        assert other.stdout.readline()
        assert (remove_abandoned_bundles(), "bundle.json" in files(home)) == (0, True)
        other.kill()
    assert (remove_abandoned_bundles(), files(home)) == (1, [])


def test_a_live_run_in_this_process_keeps_them_too(home):
    with bundle_folder("run") as folder:
        written = [folder.write(bundle(part=part, parts=2)) for part in (1, 2)]
        assert remove_abandoned_bundles() == 0
        assert [Bundle.model_validate_json(path.read_text()).part for path in written] == [1, 2]
    assert files(home) == []


def test_purging_follows_no_link(home, tmp_path):
    (tmp_path / "work").mkdir()
    (tmp_path / "work" / "mine").touch()
    (home / "lens-bundles").mkdir(parents=True)
    (home / "lens-bundles" / "link").symlink_to(tmp_path / "work")
    assert remove_abandoned_bundles() == 1
    assert (tmp_path / "work" / "mine").exists()


def test_the_writer_refuses_an_oversized_bundle():
    with bundle_folder("run") as folder, pytest.raises(StoreError, match="over the limit"):
        folder.write(bundle(context={"a": "x" * MAX_BUNDLE_BYTES}))


@pytest.mark.parametrize("name", ["..", "../x", "a/b", "/x", ""])
def test_identifiers_cannot_traverse(name):
    with pytest.raises(UsageError), bundle_folder(name):
        pass
    with bundle_folder("run") as folder, pytest.raises(UsageError):
        folder.write(bundle(lens=name))
