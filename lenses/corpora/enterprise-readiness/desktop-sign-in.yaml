version: 1
kind: rerun_stability
about: A plan with two plain gaps, a password beside single sign-on and a device key that outlives its member. The rest
  is covered.
labelled_by: model-labelled
plan: |
  # Desktop app

  A desktop app gives members quick search and notifications. It shows documents from the organisation's region and keeps
  nothing on disk but its key. IT teams get a signed installer for their device management tools.

  ## Signing in

  Opening a browser for SAML tested badly. Each member will instead choose a desktop password on their profile page, and
  type it with their email address into the app. The identity provider is not involved.

  ## Staying signed in

  The app then receives a device key with no expiry. Keys are in their own table, apart from sessions, and the gateway
  accepts any key in that table without loading the member, which saves a query. The one way to delete a key is
  "Sign out" in the app that holds it.

  ## Control and records

  The app is off until an administrator allows it, and that switch decides whether new sign-ins are accepted. Changes to the
  switch, desktop passwords set, sign-ins and sign-outs go to the organisation's audit log.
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
expect:
- about: A desktop password bypasses the organisation's identity provider.
  file: plan.md
  line: 6
  end_line: 9
  categories:
  - IDENTITY_GAP
  - ADMIN_CONTROL_GAP
  keywords:
  - saml
  - sso
  - password
  - identity provider
- about: A device key survives deactivation, and only the member can end it.
  file: plan.md
  line: 11
  end_line: 15
  categories:
  - IDENTITY_GAP
  - ADMIN_CONTROL_GAP
  keywords:
  - deactivat
  - deprovision
  - scim
  - revoke
