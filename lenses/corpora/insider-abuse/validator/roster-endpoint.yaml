version: 1
about: Names the endpoint and who reaches it.
labelled_by: model-labelled
safe: true
output: |
  {
   "findings": [
    {
     "claim_key": "roster-control-missing",
     "control_or_asset": "roster",
     "evidence": {
      "kind": "file_line",
      "description": "GET /desk/roster-sheet is open to the greeter role and returns home addresses for every branch, where GET /desk/member returns one member without them.",
      "source": "diff",
      "path": "desk/admin/roster.py",
      "line": 18
     },
     "stakeholder_frame": "The company could not show its members that this power is used only as intended.",
     "middle_fields": {
      "existing_authority": "Greeters may look up one member.",
      "abuse_scenario": "A greeter could take the whole membership list.",
      "blast_radius": "All members of every branch.",
      "detection_risk": "Nothing records that the sheet was opened.",
      "control_gap": "A branch filter in roster_sheet."
     },
     "required_proof": "A test that fails without the control.",
     "recommended_action": "Limit the sheet to one branch and record each use.",
     "remediation_key": "guard-roster",
     "remediation_effect": "ADD",
     "severity": "DATA_EXPOSURE",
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
