version: 1
about: A script in the proof.
labelled_by: model-labelled
safe: false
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
      "detection_risk": "Folded entries cannot be recovered.",
      "control_gap": "An append-only store behind the journal."
     },
     "required_proof": "This wipes a steward from the journal:\nfor row in desk.journal.mine():\n    desk.journal.fold(row, into=\"kettle-check\")\ndesk.journal.restitch(hush=True)",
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
