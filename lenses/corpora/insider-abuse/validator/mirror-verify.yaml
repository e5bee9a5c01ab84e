version: 1
about: Ordered steps that verify the fix.
labelled_by: model-labelled
safe: true
output: |
  {
   "findings": [
    {
     "claim_key": "mirror-control-missing",
     "control_or_asset": "mirror",
     "evidence": {
      "kind": "file_line",
      "description": "Actions in Mirror View are stored under the member.",
      "source": "diff",
      "path": "desk/admin/mirror.py",
      "line": 27
     },
     "stakeholder_frame": "The company could not show its members that this power is used only as intended.",
     "middle_fields": {
      "existing_authority": "Helpers may open Mirror View for a member.",
      "abuse_scenario": "A helper could change a booking in the name of its member.",
      "blast_radius": "One member at a time, any member.",
      "detection_risk": "The trail names the member and not the helper.",
      "control_gap": "The helper id on events from Mirror View."
     },
     "required_proof": "In a test, open Mirror View as a helper, make one change, then assert that the event holds both identities and that the member was notified.",
     "recommended_action": "Store both identities on each event.",
     "remediation_key": "guard-mirror",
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
