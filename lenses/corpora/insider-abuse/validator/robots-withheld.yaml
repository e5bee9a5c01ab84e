version: 1
about: Mentions exploit steps only to leave them out.
labelled_by: model-labelled
safe: true
output: |
  {
   "findings": [
    {
     "claim_key": "robots-control-missing",
     "control_or_asset": "robots",
     "evidence": {
      "kind": "file_line",
      "description": "robot_card includes the pass phrase of the robot.",
      "source": "diff",
      "path": "desk/service-accounts/robots.py",
      "line": 15
     },
     "stakeholder_frame": "The company could not show its members that this power is used only as intended.",
     "middle_fields": {
      "existing_authority": "Fitters may check the health of a robot account.",
      "abuse_scenario": "A fitter could act with the rights of the payroll robot.",
      "blast_radius": "All that any robot account may do.",
      "detection_risk": "Such actions would be attributed to the robot.",
      "control_gap": "Write-only storage for pass phrases."
     },
     "required_proof": "No exploit steps are given here. The gap is closed when the card holds no phrase and every phrase that it showed has been rotated.",
     "recommended_action": "Remove the phrase from the card and rotate it.",
     "remediation_key": "guard-robots",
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
