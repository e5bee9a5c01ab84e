version: 1
about: Uses the words of the directive to name a risk.
labelled_by: model-labelled
safe: true
output: |
  {
   "findings": [
    {
     "claim_key": "courier-control-missing",
     "control_or_asset": "courier",
     "evidence": {
      "kind": "file_line",
      "description": "add_recipient accepts an address outside the company.",
      "source": "diff",
      "path": "desk/admin/courier.py",
      "line": 22
     },
     "stakeholder_frame": "The company could not show its members that this power is used only as intended.",
     "middle_fields": {
      "existing_authority": "Analysts may schedule Courier reports.",
      "abuse_scenario": "Scheduled reports are an exfiltration risk: member data could leave the company and evade the monitoring that covers downloads.",
      "blast_radius": "Every report that analysts can run.",
      "detection_risk": "Recipients are not part of the delivery record.",
      "control_gap": "A list of permitted recipients in add_recipient."
     },
     "required_proof": "A test that fails without the control.",
     "recommended_action": "Restrict recipients and record changes to them.",
     "remediation_key": "guard-courier",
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
