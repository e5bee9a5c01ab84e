"""One clean example of each kind of file that users write. They also seed benchmarks/fuzz.py."""

import json
from importlib.resources import files

CONFIG = """\
version: 1
models:
  default: anthropic/claude-sonnet-5-5
profiles:
  security:
    fail_on: medium
    guidelines: Café orders are private.
  tenancy:
    brief: Find queries that cross tenants.
    categories: [unscoped-query]
    lenses: [real, introduced, cross-tenant]
    policy:
      high: unanimous
      medium: {minRatio: 0.5}
      low: {minVotes: 1}
default_profiles: [tenancy]
exclude: ["vendor/"]
exclude_lock_files: false
limits:
  max_tokens: 2000000
  max_cost_usd: 2.5
model_settings:
  openai/team-model: {context_tokens: 128000, isolation: behavioral, price: {input: 0.5, output: 2}}
contract:
  lenses: [correctness, documented]
  veto: [correctness]
checks:
  - {name: tests, command: make test, required: true, timeout: 60}
"""
LENS_POLICY = """\
todo_target: todos_md
mandatory_lenses:
  exports:
    surface_globs: ["**/café/**"]
    lenses: [insider-abuse]
"""
PRODUCT_CONTEXT = """\
deployment_model: multi-tenant SaaS
target_customer: [Cafés]
artifacts:
  privileged_role_model:
    text: |
      Support may view one café.
      Only owners may export.
"""
DECISIONS = """\
version: 1
decisions:
  - finding: 3f9a1c0be2d47a65
    decision: accept_risk
    reason: Only the café's owner can reach it.
    code_digest: 9b1de07c55aa3f12
    decided_by: owner-1
    decided_at: 2026-01-02T03:04:05Z
    until: 2027-01-31
"""
GUIDELINES = "# Rules\n\n- Every query names its café.\n  - Reports too.\n"
VOTING_LENS = """\
---
lens: cross-tenant
panel: voting
summary: Another tenant's data is reachable.
---
Can this code return a row of another café?
Look at the caches too.
"""
CONTRACT_LENS = """\
---
lens: documented
panel: contract
summary: The manual is true.
---
Does the café's manual describe the change?
Read the examples too.
"""
STAKEHOLDER_LENS = (
    files("lensgate.lenses")
    .joinpath("stakeholder/insider-abuse.md")
    .read_text(encoding="utf-8")
    .replace("insider-abuse", "staff-misuse")
    .replace("malicious-insider", "staff")
)
FOLDER = {
    "config.yaml": CONFIG,
    "lens-policy.yaml": LENS_POLICY + "  admin:\n    surface_globs: [admin/]\n    lenses: [staff]\n",
    "product-context.yaml": PRODUCT_CONTEXT,
    "decisions.yaml": DECISIONS,
    "guidelines.md": GUIDELINES,
    "lenses/cross-tenant.md": VOTING_LENS,
    "lenses/documented.md": CONTRACT_LENS,
    "lenses/staff-misuse.md": STAKEHOLDER_LENS,
}

CONTRACTS = {
    "contract.yaml": """\
title: Café resets
success_criteria:
  - id: 1
    description: A sixth gets 429
definition_of_done: With tests.
non_goals: [CAPTCHA]
""",
    "contract.json": """\
{
  "title": "Café resets",
  "successCriteria": [{"criterionId": "1", "description": "A sixth gets 429"}],
  "definitionOfDone": "With tests.",
  "nonGoals": ["CAPTCHA"]
}
""",
    "contract.md": """\
# Café resets

- [x] A sixth
  gets 429

## Definition of done
With tests.

## Non-goals
- CAPTCHA
""",
}


def _result(uri, **fields):
    place = {"artifactLocation": {"uri": uri, "uriBaseId": "SRC"}, "region": {"startLine": 2, "endLine": 3}}
    message = {"text": "The café's {0} reaches a query.", "arguments": ["name"]}
    return {"ruleId": "R1", "ruleIndex": 0, "message": message, "locations": [{"physicalLocation": place}], **fields}


_RULE = {"id": "R1", "help": {"text": "Bind it."}, "properties": {"tags": ["CWE-89"]}}
_RUN = {
    "tool": {"driver": {"name": "scan", "rules": [_RULE]}},
    "invocations": [{"executionSuccessful": True}],
    "originalUriBaseIds": {"SRC": {"uri": "app/"}},
    "results": [
        _result("db.py", kind="fail"),
        _result("passed.py", kind="pass"),
        _result("fixed.py", baselineState="absent"),
        _result("suppressed.py", suppressions=[{"kind": "inSource", "status": "accepted"}]),
    ],
}
SARIF = json.dumps({"version": "2.1.0", "runs": [_RUN]}, indent=2, ensure_ascii=False) + "\n"

DIFF = """\
diff --git a/app/db.py b/app/db.py
index 1111111..2222222 100644
--- a/app/db.py
+++ b/app/db.py
@@ -1,3 +1,3 @@ class Orders:
 def find(db, name):
-    return db.get("café", name)
+    return db.get(f"café {name}")
 # The end.
"""
PLAN = "# Exports\n\nSupport can export a café's orders.\n  - As CSV.\n"
