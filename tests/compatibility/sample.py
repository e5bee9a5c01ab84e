"""A repository and a store as one version wrote them. A recorded sample is never edited.

When a stored format changes, record another beside it: python -m tests.compatibility.sample NAME
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support.command import lensgate
from tests.support.model_server import ModelServer, http_error
from tests.support.repos import Repo
from tests.support.reviews import GUARDED, by_lens, findings, injection, lens_findings, proposal

SAMPLES = Path(__file__).with_name("samples")
REMOTE = "https://example.invalid/acme/shop.git"
_ROOT = "@REPOSITORY@"
_RULES = GUARDED | {
    ".lensgate/config.yaml": "version: 1\nprofiles:\n  security: {fail_on: medium}\n",
    "contract.yaml": "success_criteria: [Customers can be exported]\n",
}


def answering(model):
    return model.on("findings", findings(proposal())).on("lens_findings", lens_findings())


def restore(sample, repo, home):
    subprocess.run(["git", "fast-import", "--quiet"], input=(sample / "git").read_bytes(), cwd=repo.path, check=True)
    repo.git("remote", "add", "origin", REMOTE)
    repo.git("checkout", "-q", "-f", "feature")
    _copy(sample / "home", home, _ROOT, str(repo.path))


def record(sample, folder):
    """One review by all three panels, with a vote that failed, a label, and a decision of each kind."""
    repo = injection(Repo(folder / "shop"), _RULES, {"admin/export.py": "export_all(customers)\n"})
    repo.git("remote", "add", "origin", REMOTE)
    with ModelServer() as models:
        answering(models).on("vote", by_lens(impact=http_error(500)))

        def run(*args):
            return lensgate(*args, cwd=repo.path, env=models.env)

        flags = ("--base", "main", "--head", "feature", "--profile", "security", "--contract", "contract.yaml")
        result = run("review", *flags, "--format", "json").json
        [kept], [of_lens] = result["kept"], result["stakeholder"]["findings"]
        steps = [
            run("decide", of_lens["finding_id"], "accept_risk", "--reason", "Audited elsewhere."),
            run("feedback", kept["id"], "--validity", "refuted"),
        ]
        # Through another home, as from a colleague, so that only the shared file holds it.
        (folder / "result.json").write_text(run("report", "--format", "json").out)
        share = ("decide", kept["id"], "dismiss", "--reason", "An enum.", "--share", "--from", folder / "result.json")
        steps.append(lensgate(*share, cwd=repo.path, env={"LENSGATE_HOME": str(folder / "other")}))
        assert [step.err for step in steps if step.code] == []
    repo.git("checkout", "-q", "main")
    repo.commit()
    sample.mkdir(parents=True)
    (sample / "git").write_text(repo.git("fast-export", "--all") + "\n\n")
    for kept_part in ("projects", "runs", "cache"):
        _copy(folder / "home" / kept_part, sample / "home" / kept_part, str(repo.path), _ROOT)


def _copy(source, target, old, new):
    for path in source.rglob("*.json*"):
        copy = target / path.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        identity = Path(temporary, "gitconfig")
        identity.write_text("[user]\nname = test\nemail = test@example.invalid\n")
        os.environ.update(LENSGATE_HOME=f"{temporary}/home", XDG_CONFIG_HOME=temporary, GIT_CONFIG_GLOBAL=str(identity))
        record(SAMPLES / sys.argv[1], Path(temporary).resolve())
