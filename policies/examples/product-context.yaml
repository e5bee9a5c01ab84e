## Facts that stakeholder lenses need and the code does not show. They are sent to the model.
## The values below are examples. Replace one with the truth before you remove its `# `, and leave out what
## you do not know: a lens that lacks a required fact says so, and assumes nothing.

# target_customer: Finance teams at companies of 200 to 2,000 people

# business_model: Annual subscription per seat, after a 14-day trial

# product_claim: Every change to a ledger can be traced to a person

# regulatory_posture: Processor under the GDPR; audited for SOC 2

# data_classification: Names, bank details and invoices, all confidential

# deployment_model: multi-tenant SaaS

# incentive_structure: A referral earns one free month

# competitive_context: Replaces spreadsheets and general accounting suites

## Documents, by the name that a lens asks for: a path from the repository's root, or the text itself.
# artifacts:
#   privileged_role_model: {path: docs/security/roles.md}
#   audit_log_schema: {text: "audit_events(actor_id, action, target_id, reason, created_at), append-only"}
