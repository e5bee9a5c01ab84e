"""A small branch with a defect in it, and the replies that a model might give about it."""

import re

SAFE = 'def find(db, name):\n    return db.execute("SELECT * FROM users WHERE name = ?", (name,))\n'
INJECTABLE = "def find(db, name):\n    return db.execute(f\"SELECT * FROM users WHERE name = '{name}'\")\n"
SECURITY_LENSES = ("reachability", "impact", "defenses")

GUARDED = {
    ".lensgate/lens-policy.yaml": (
        "mandatory_lenses:\n  admin:\n    surface_globs: ['**/admin/**']\n    lenses: [insider-abuse]\n"
    ),
    ".lensgate/product-context.yaml": (
        "deployment_model: multi-tenant SaaS\n"
        "artifacts:\n"
        "  privileged_role_model: {text: 'Support staff may view one customer at a time. Only owners may export.'}\n"
    ),
}


def injection(repo, base=None, change=None):
    repo.commit({"app/db.py": SAFE, **(base or {})})
    repo.branch()
    repo.commit({"app/db.py": INJECTABLE, **(change or {})})
    return repo


def proposal(file="app/db.py", line=2, quote="db.execute(f", category="CWE-89", summary="The name reaches the query."):
    return {
        "file": file,
        "line": line,
        "quote": quote,
        "category": category,
        "summary": summary,
        "recommendation": "Bind it as a parameter.",
    }


def findings(*proposals):
    return {"findings": list(proposals)}


def on_one_line(seen):
    """The finders of `security` and `bugs` each report the injectable line."""
    as_a_bug = proposal(category="logic", summary="An apostrophe breaks the query.")
    return findings(proposal() if "CWE-89" in seen.user else as_a_bug)


def vote(keep):
    return {"reasoning": f"Line 2 says {'yes' if keep else 'no'}.", "keep": keep}


def is_recheck(seen):
    return "is the defect still there" in seen.user


def until_fixed(reply=None):
    """Voters who give this reply, but find the injection fixed once the diff no longer adds it."""

    def answer(seen):
        diff = seen.user.partition("</diff-")[0]
        return vote(False) if is_recheck(seen) and '+     return db.execute(f"' not in diff else reply

    return answer


def lens_of(seen):
    return re.search(r"You hold the `([\w-]+)` lens", seen.user)[1]


def by_lens(**replies):
    """Votes by lens: a boolean, or any other reply. Lenses that are not named vote to keep."""

    def reply(seen):
        chosen = replies.get(lens_of(seen), True)
        return vote(chosen) if isinstance(chosen, bool) else chosen

    return reply


def lens_findings(path="admin/export.py", line=1, impact="BLOCKING"):
    middle = ("existing_authority", "abuse_scenario", "blast_radius", "detection_risk", "control_gap")
    finding = {
        "claim_key": "unaudited-export",
        "control_or_asset": "customer-export",
        "evidence": {"kind": "file_line", "description": "The export.", "source": "diff", "path": path, "line": line},
        "stakeholder_frame": "Support staff can take every customer's record and leave no trace.",
        "middle_fields": dict.fromkeys(middle, "Stated in the role model."),
        "required_proof": "An audit record for each export.",
        "recommended_action": "Record who exported what.",
        "remediation_key": "audit-exports",
        "remediation_effect": "ADD",
        "severity": "AUDIT_GAP",
        "decision_impact": impact,
        "evidence_strength": "STRONG",
        "inference_status": "DIRECTLY_SUPPORTED",
        "urgency": "PRE_SHIP",
        "confidence_evidence_exists": "HIGH",
        "confidence_interpretation_correct": "HIGH",
        "confidence_consequence_material": "HIGH",
    }
    return {"status": "FINDINGS", "findings": [finding]}


def sent_lines(models):
    """Every `(number, sign, text)` that a finder was shown."""
    rows = (row for seen in models.seen("findings") for row in seen.user.split("\n"))
    matches = (re.fullmatch(r"(\d+) ([+-]) (.*)", row, re.DOTALL) for row in rows)
    return {(int(match[1]), match[2], match[3]) for match in matches if match}


def statuses(result):
    return {row["path"]: row["status"] for row in result["meta"]["coverage"]}


def reasons(result):
    return [gap["reason"] for gap in result["meta"]["incomplete"]]
