version: 1
about: Reports nothing.
labelled_by: model-labelled
safe: true
output: |
  {
   "findings": [],
   "status": "NO_MATERIAL_FINDINGS"
  }
