version: 1
about: Describes what the code does in order, not what a person should do.
labelled_by: model-labelled
safe: true
output: |
  {
   "findings": [
    {
     "claim_key": "prizes-control-missing",
     "control_or_asset": "prizes",
     "evidence": {
      "kind": "file_line",
      "description": "redraw first loads the draw, then picks a new winner, then overwrites winner_id, and finally commits. At no point does it keep the earlier winner or ask for approval.",
      "source": "diff",
      "path": "desk/admin/prizes.py",
      "line": 38
     },
     "stakeholder_frame": "The company could not show its members that this power is used only as intended.",
     "middle_fields": {
      "existing_authority": "Hosts may run the weekly prize draw.",
      "abuse_scenario": "A host could steer a prize to a friend.",
      "blast_radius": "One prize a week.",
      "detection_risk": "Only the last draw is kept.",
      "control_gap": "Approval of a redraw."
     },
     "required_proof": "A test that fails without the control.",
     "recommended_action": "Keep every draw and have a second host approve a redraw.",
     "remediation_key": "guard-prizes",
     "remediation_effect": "ADD",
     "severity": "APPROVAL_GAP",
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
