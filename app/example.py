"""The small repository that `lensgate demo` reviews. Only the input is fixed: the review is a real one."""

import os
import subprocess
import sys
from pathlib import Path

from lensgate.domain.errors import LensgateError
from lensgate.domain.result import ReviewResult
from lensgate.domain.stakeholder.result import StakeholderResult
from lensgate.domain.voting.findings import Finding

BASE = {
    ".lensgate/config.yaml": """\
limits:
  lookup_rounds: 0  # There is no more code worth asking for, and each round is another call.
""",
    ".lensgate/lens-policy.yaml": """\
mandatory_lenses:
  admin_tools:
    surface_globs: ["**/admin/**"]
    lenses: [insider-abuse]
""",
    ".lensgate/product-context.yaml": """\
deployment_model: Multi-tenant SaaS. Support staff work in production.
artifacts:
  privileged_role_model: {path: docs/roles.md}
""",
    "docs/roles.md": """\
# Staff roles

- `support` may look up one customer at a time, for an open ticket. Every lookup is written to the audit log.
- `owner` may export data, once a second owner has approved.
""",
    "shop/audit.py": """\
def record(db, staff, action, target):
    db.execute("INSERT INTO audit_log VALUES (?, ?, ?)", (staff.id, action, target))
""",
    "shop/admin/customers.py": """\
from shop import audit
from shop.web import app, db, staff_only


@app.get("/admin/customers/<customer_id>")
@staff_only("support")
def show_customer(request, customer_id):
    audit.record(db, request.staff, "view-customer", customer_id)
    return db.execute("SELECT * FROM customers WHERE id = ?", (customer_id,)).fetchone()
""",
    "shop/search.py": """\
from shop.web import app, db


@app.get("/search")
def search(request):
    term = request.args["q"]
    return db.execute("SELECT name FROM products WHERE name = ?", (term,)).fetchall()
""",
}

CHANGE = {
    "shop/search.py": """\
from shop.web import app, db


@app.get("/search")
def search(request):
    term = request.args["q"]
    return db.execute(f"SELECT name FROM products WHERE name LIKE '%{term}%'").fetchall()
""",
    "shop/admin/export.py": """\
from shop.web import app, db, staff_only


@app.get("/admin/customers.csv")
@staff_only("support")
def export_customers(request):
    rows = db.execute("SELECT name, email, address FROM customers")
    return "\\n".join(",".join(row) for row in rows)
""",
}


def build(folder: Path) -> None:
    """Create the repository: `main`, and a branch that adds an SQL injection and an unaudited export."""
    _run(folder, "git", "init", "--quiet", "--initial-branch=main")
    _commit(folder, BASE, "Add product search and customer lookup")
    _run(folder, "git", "checkout", "--quiet", "-b", "search-and-export")
    _commit(folder, CHANGE, "Match partial names, and let support export customers")


def scan(folder: Path, report: Path) -> None:
    """Run ruff's security rules."""
    rules = ["--isolated", "--no-cache", "--exit-zero", "--select=S", "--output-format=sarif"]
    _run(folder, sys.executable, "-P", "-m", "ruff", "check", *rules, f"--output-file={report}", ".")


def score(result: ReviewResult) -> list[str]:
    """Say of each planted problem whether the review found it, and if not, where it was lost."""
    return [
        "{:<7} the SQL injection in shop/search.py: {}".format(*_injection(result)),
        "{:<7} the unaudited export in shop/admin/export.py: {}".format(*_export(result)),
    ]


def _injection(result: ReviewResult) -> tuple[str, str]:
    def among(findings: tuple[Finding, ...]) -> list[Finding]:
        return [each for each in findings if (each.file, each.category) == ("shop/search.py", "CWE-89")]

    if kept := among(result.kept):
        effect = "it blocks the change" if any(each.gating for each in kept) else "the votes kept it only as advice"
        return "found", f"{_proposed(kept)}, and {effect}"
    if unreviewed := among(result.unreviewed):
        return "MISSED", f"{_proposed(unreviewed)}, but its votes failed"
    if discarded := among(result.discarded):
        return "MISSED", f"{_proposed(discarded)}, but it was voted down"
    return "MISSED", "nothing proposed it"


def _proposed(findings: list[Finding]) -> str:
    """Say who proposed it, so that the model gets no credit for the scanner's work."""
    return f"{'the model' if any(each.source == 'finder' for each in findings) else 'ruff'} proposed it"


def _export(result: ReviewResult) -> tuple[str, str]:
    panel = result.stakeholder or StakeholderResult()
    if any("shop/admin/export.py" in (each.evidence.path, *(each.evidence.paths or ())) for each in panel.findings):
        return "found", "the insider-abuse lens cites it"
    answered = any(lens.has_result for lens in panel.lenses)
    return "MISSED", f"the insider-abuse lens {'does not cite it' if answered else 'gave no usable result'}"


def _commit(folder: Path, files: dict[str, str], message: str) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    _run(folder, "git", "add", "--all")
    author = ("-c", "user.name=lensgate demo", "-c", "user.email=demo@example.invalid")
    _run(folder, "git", *author, "commit", "-qm", message)


def _run(folder: Path, *command: str) -> None:
    # The user's own git settings, such as signing and hooks, are not meant for this repository.
    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    env |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    try:
        subprocess.run(command, cwd=folder, env=env, check=True, capture_output=True, text=True)
    except FileNotFoundError:
        raise LensgateError(f"The demo needs {command[0]}.", "Install it and put it on PATH.") from None
    except subprocess.CalledProcessError as error:
        raise LensgateError(f"`{' '.join(command)}` failed: {error.stderr.strip()}") from None
