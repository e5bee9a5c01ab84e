fail_on: high
lenses: [reachability, impact, defenses]
policy: {high: unanimous, medium: majority, low: "off"}
brief: |
  Find the ways in which this change lets an attacker do something that they should not be able to do.

  Start from the trust boundaries. Note where untrusted data enters (requests, files, messages, third-party responses,
  stored user content, a CI event's fields) and follow it to anything that interprets it: a query, a shell, a path, a
  URL that gets fetched, a template, a deserialiser, a redirect. Then take each new or altered operation and ask who may
  call it and on whose data: look for the missing ownership or tenant check as hard as for the missing login. Then look
  at what the change takes away or loosens, since a deleted check, a wider permission or a flipped default is as much a
  defect as new code. Workflows, container files, infrastructure and dependency manifests are code too.

  A finding names the attacker, what they control, and what they gain. A credential written into the repository is a
  finding as it stands, unless it is plainly a dummy.

  Leave out advice on hardening with no attack behind it, missing rate limits or logs, versions that you only recall to
  be vulnerable, weak primitives not used for security, and input that only the operator controls.
categories:
  CWE-22: a path escapes its folder
  CWE-78: command or argument injection
  CWE-79: cross-site scripting
  CWE-89: SQL injection
  CWE-94: code, template or expression injection
  CWE-200: sensitive data reaches someone who should not have it
  CWE-269: more privilege than is needed, or a way to gain it
  CWE-287: authentication is missing or can be bypassed
  CWE-295: a certificate or host is not verified
  CWE-327: broken or misused cryptography
  CWE-330: a secret value can be predicted
  CWE-347: a signature or token is not verified
  CWE-352: cross-site request forgery
  CWE-362: a race defeats a check
  CWE-400: a small input exhausts a resource
  CWE-502: unsafe deserialisation
  CWE-532: a secret is written to a log
  CWE-601: open redirect
  CWE-611: XML external entities
  CWE-639: an object is reached by its id with no check of ownership
  CWE-787: memory is accessed out of bounds or after it is freed
  CWE-798: a credential is written into the source
  CWE-829: untrusted code is fetched or run
  CWE-862: authorisation is missing or wrong
  CWE-915: mass assignment or prototype pollution
  CWE-918: server-side request forgery
