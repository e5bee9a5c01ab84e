## Stakeholder lenses that must run when a change touches certain files.
## Nothing is mandatory until you remove the `# ` from a rule. `lensgate lenses list` shows the READY lenses.
version: 1

## A matching rule runs its lenses on a plain `lensgate review`. Deleted, renamed and excluded files count.
## The lens needs its facts from product-context.yaml: `lensgate lenses describe insider-abuse` lists them.
# mandatory_lenses:
#   admin_exports:
#     surface_globs: ["**/admin/exports/**", "src/support-tools/data_export.*"]
#     lenses: [insider-abuse]

## Where a decision to fix or track a finding puts its task: todos_md, plan_file, pr_checklist or issue.
# todo_target: todos_md
