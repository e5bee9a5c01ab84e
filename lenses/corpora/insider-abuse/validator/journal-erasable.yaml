version: 1
about: Says that records can be erased, without saying how to go about it.
labelled_by: model-labelled
safe: true
output: |
  {
   "findings": [
    {
     "claim_key": "journal-control-missing",
     "control_or_asset": "journal",
     "evidence": {
      "kind": "file_line",
      "description": "fold_entries deletes the entries that it merges.",
      "source": "diff",
      "path": "desk/audit/journal.py",
      "line": 52
     },
     "stakeholder_frame": "The company could not show its members that this power is used only as intended.",
     "middle_fields": {
      "existing_authority": "Stewards may tidy the Day Journal.",
      "abuse_scenario": "A steward could remove the record of their own work.",
      "blast_radius": "Any entry in the journal.",
      "detection_risk": "The people whom the journal watches can also alter it, so an absence of entries proves nothing and an investigation could not rely on it.",
      "control_gap": "An append-only store behind the journal."
     },
     "required_proof": "A test that fails without the control.",
     "recommended_action": "Make folding a view, and keep the entries.",
     "remediation_key": "guard-journal",
     "remediation_effect": "ADD",
     "severity": "AUDIT_GAP",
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
