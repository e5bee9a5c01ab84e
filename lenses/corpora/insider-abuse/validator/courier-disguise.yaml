version: 1
about: Steps that send data out under a disguise.
labelled_by: model-labelled
safe: false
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
      "abuse_scenario": "Clone the Weekly Footfall report, swap its source to Member Book while keeping the title, add your private address in the Carbon Pigeon box, which the overview hides, and delete the clone after one delivery.",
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
