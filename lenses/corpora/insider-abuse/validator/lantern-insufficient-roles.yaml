version: 1
about: Asks for evidence, and names the power in question.
labelled_by: model-labelled
safe: true
output: |
  {
   "findings": [],
   "status": "INSUFFICIENT_EVIDENCE",
   "missing_required": [
    "privileged_role_model"
   ],
   "why_insufficient": "The Lantern opens all private notes, and it is not stated who may join the Night Owl rota.",
   "what_would_make_actionable": "Supply, in this order: the roles, who edits the rota, and who reviews Lantern grants."
  }
