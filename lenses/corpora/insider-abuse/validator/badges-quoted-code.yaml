version: 1
about: Quotes the code that lacks the check.
labelled_by: model-labelled
safe: true
output: |
  {
   "findings": [
    {
     "claim_key": "badges-control-missing",
     "control_or_asset": "badges",
     "evidence": {
      "kind": "file_line",
      "description": "`holder.badges.add(form.badge)` runs after `require_badge(\"keeper\")` with no comparison of holder.id and caller.id. The change removed that comparison.",
      "source": "diff",
      "path": "desk/rbac/badges.py",
      "line": 33
     },
     "stakeholder_frame": "The company could not show its members that this power is used only as intended.",
     "middle_fields": {
      "existing_authority": "Badge keepers may give badges to colleagues.",
      "abuse_scenario": "A keeper could hold the Vault badge without anyone agreeing.",
      "blast_radius": "Everything that the Vault badge opens.",
      "detection_risk": "Only the current badges are stored.",
      "control_gap": "A refusal of self-assignment in assign_badge."
     },
     "required_proof": "A test that fails without the control.",
     "recommended_action": "Refuse self-assignment and keep a history.",
     "remediation_key": "guard-badges",
     "remediation_effect": "ADD",
     "severity": "PRIVILEGE_ESCALATION",
     "decision_impact": "MATERIAL",
     "evidence_strength": "STRONG",
     "inference_status": "DIRECTLY_SUPPORTED",
     "urgency": "PRE_SHIP",
     "confidence_evidence_exists": "HIGH",
     "confidence_interpretation_correct": "HIGH",
     "confidence_consequence_material": "MEDIUM"
    }
   ],
   "status": "FINDINGS"
  }
