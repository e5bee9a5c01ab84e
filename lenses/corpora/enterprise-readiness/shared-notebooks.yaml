version: 1
kind: insufficient_evidence
about: The design suits individuals and would not suit a large company. Nothing says which the product is for.
labelled_by: model-labelled
plan: |
  # Shared notebooks

  People ask to work on a notebook together.

  ## Design

  The owner types an email address, and we send an invitation. The recipient sets a password if they have no account, and
  can then edit. The owner can remove them from the notebook's menu.

  ## Storage

  A `collaborators` table holds the notebook, the account and the date. Deleting the owner's account deletes the notebook.

  ## Rollout

  We release it to everyone once edits merge reliably with ten people typing.
context:
  deployment_model: A hosted service in one region.
missing: target_customer
