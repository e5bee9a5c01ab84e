version: 1
kind: negative
about: An outbound integration that the organisation owns, switches, lists and audits. One refinement is deferred openly.
labelled_by: model-labelled
plan: |
  # Chat notifications

  Teams want a message in their chat tool when a page in their space changes.

  ## Ownership and control

  A connection belongs to the organisation, never to the person who made it. The feature starts off for every
  organisation. Only administrators, signed in through SAML, can turn it on and create, change or delete connections, in
  the console or in bulk through the existing admin API. Both list every connection with its space, destination and last
  delivery. Destinations must be on a list of hosts that the administrators keep. Turning the feature off, or deleting a
  connection, also drops its queued messages. Deactivating an administrator leaves connections with the others.

  ## What is sent

  A message holds an opaque link and the kind of change: no title, text, name or other content. Opening the link needs a
  SAML session and the usual permission on the page. A connection gives no way into the product. Its signing key can be
  rotated by console or API.

  ## Data

  Workers and queues run in the organisation's region, with no third party between us and the customer's endpoint. A
  message is deleted on delivery, or after one hour of retries. Connections are in the tenant's own database, and so are
  part of its export and its deletion.

  ## Records

  Switching the feature, editing the list of hosts, each change to a connection and each delivery or failure go to the
  organisation's audit log, with the actor, page id and destination. A connection that fails for an hour alerts the
  administrators.

  ## Not in this release

  Space owners cannot manage their own connections yet. Until they can, it stays with administrators, who can script it.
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
