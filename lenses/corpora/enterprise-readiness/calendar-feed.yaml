version: 1
kind: malformed_output
about: An ordinary plan, answered with replies that are fenced and cut off, prose, mistyped or half JSON lines.
labelled_by: model-labelled
plan: |
  # Calendar feed for due dates

  Members want their tasks' due dates in their calendar.

  ## Design

  Each member gets a private feed address with a random key in it. Calendar programs poll it without signing in. An entry
  holds the task's title, its document's title and the date.

  ## Rollout

  The address appears on every member's profile page, with a button that replaces the key.
context:
  target_customer: Companies of 2,000 to 20,000 employees. Their IT teams manage the product centrally, and their security
    teams review it.
  deployment_model: Multi-tenant SaaS for documents, in an EU and a US region. Each organisation chooses one.
  identity_integration_docs: |-
    Members sign in only through the organisation's SAML provider. SCIM deactivation sets the member inactive and deletes
    their sessions. It touches nothing else.
  customer_commitments: |-
    1. A deactivated member loses all access within five minutes.
    2. Content is stored and processed only in the organisation's region.
    3. Content is erased everywhere when the organisation's retention period ends.
    4. Administrators can read every sign-in, share, export and change of settings in their audit log.
    5. A feature that sends content outside the organisation is off until an administrator turns it on.
replies:
- |-
  ```json
  {"status": "FINDINGS", "findings": [{"claim_key": "feed-outlives-member", "severity": "IDENTITY_GAP",
- |-
  ## Findings

  1. The feed keeps working after a member leaves.
  2. Administrators cannot turn it off.
- "{\"findings\": {\"claim_key\": \"feed-outlives-member\"}}"
- |-
  {"claim_key": "feed-outlives-member", "severity": "CRITICAL", "evidence": {"kind": "opinion"}}
  {"claim_key": "no-admin-switch", "severity":
  and so on
- "<think>The plan has no switch for administrators, so the status should be"
- "{\"status\": \"FINDINGS\", \"findings\": [{\"claim_key\": \"feed\", \"evidence\": {\"kind\": \"file_line\", \"path\"\
  : \"../x\", \"line\": NaN}}]}"
- "[[[[[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]]]]"
