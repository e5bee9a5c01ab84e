"""The package works away from its checkout, where the folders map to one package."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from uv import find_uv_bin

from tests.support.repos import Repo
from tests.support.reviews import GUARDED, findings, injection, proposal

ROOT = Path(__file__).parent.parent
SOURCE = ("app", "commands", "flows", "reports", "stages", "adapters", "domain", "lenses", "policies")


def uv(*args):
    done = subprocess.run([find_uv_bin(), *map(str, args)], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_installed_copy_runs_a_review(way, repo, models, tmp_path):
    source, env = Repo(tmp_path / "source"), tmp_path / "env"
    for folder in SOURCE:
        shutil.copytree(ROOT / folder, source.path / folder, ignore=shutil.ignore_patterns("__pycache__"))
    source.commit({name: (ROOT / name).read_bytes() for name in ("pyproject.toml", "README.md", ".gitignore")})
    if way == "wheel":
        uv("build", "--wheel", "--python", sys.executable, "--out-dir", tmp_path / "dist", source.path)
    package = next((tmp_path / "dist").glob("*.whl")) if way == "wheel" else f"git+{source.path.as_uri()}"
    venv.create(env, symlinks=True)
    uv("pip", "install", "--no-config", "--no-deps", "--python", env / "bin" / "python", package)
    (packages,) = env.glob("lib/*/site-packages")
    # Dependencies are borrowed from this environment. Its own path files, and so its lensgate, are not read.
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))

    def files(folder):
        return {path.relative_to(folder) for path in folder.rglob("*.*") if "__pycache__" not in path.parts}

    assert {path.name for path in packages.iterdir() if path.is_dir() and not path.suffix} == {"lensgate"}
    wanted = files(source.path / "app") | {
        name / each for name in map(Path, SOURCE[1:]) for each in files(source.path / name)
    }
    assert wanted - files(packages / "lensgate") == set()

    shutil.rmtree(source.path)
    injection(repo, base=GUARDED, change={"admin/export.py": "export_everything()\n"})
    models.on("findings", findings(proposal()))
    command = [env / "bin" / "lensgate", "review", "--format", "json", "--output", "html=report.html"]
    done = subprocess.run(command, cwd=repo.path, env=os.environ, capture_output=True, text=True, check=False)

    assert done.returncode == 1, done.stderr
    assert json.loads(done.stdout)["stakeholder"]["mandatory_policy"] == "satisfied"
    assert "app/db.py" in (repo.path / "report.html").read_text()
