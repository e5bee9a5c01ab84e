"""Choose the questions about missing context to ask before the lenses run."""

from collections.abc import Sequence

from lensgate.domain.stakeholder.lens import CONTEXT_FIELDS, Escalation
from lensgate.domain.stakeholder.plan import Question, Selection

MAX_QUESTIONS = 3

_MATERIALITY: dict[Escalation, int] = {
    "ADVISORY": 0,
    "ADVISORY_PLUS_MATERIAL": 1,
    "REQUIRES_DOMAIN_VALIDATION": 2,
    "MATERIAL": 3,
    "BLOCKING": 4,
}

# What is missing, and why it matters.
_ABOUT = {
    "privileged_role_model": (
        "Which staff roles exist, and what each may do.",
        "Access can be called too broad only against what the role is meant to have.",
    ),
    "deployment_model": (
        "How the product is run, such as multi-tenant SaaS or self-hosted.",
        "It decides whose staff hold the access, and how many customers one action reaches.",
    ),
    "target_customer": (
        "Who buys the product, and how large they are.",
        "A control that a bank's administrators need is of no use to a team of five.",
    ),
    "business_model": ("Who pays for what.", "It decides whether a reward costs the business anything."),
    "incentive_structure": (
        "Which credits, trials, refunds or referrals exist, and their intended limits.",
        "Without it, intended generosity cannot be told from abuse.",
    ),
    "state_transition_model": (
        "The states of an account, order or subscription, and the moves allowed between them.",
        "Repeatable abuse is a loop through those states.",
    ),
    "policy_or_disclosure_bundle": (
        "The privacy notice, terms or other statements that users were given.",
        "Behaviour is compared with those words, never with law from memory.",
    ),
    "regulatory_posture": (
        "The regimes and commitments that the organisation considers itself bound by.",
        "It decides which records must be producible.",
    ),
    "data_classification": (
        "Which data is personal, regulated or otherwise sensitive.",
        "The same handling is harmless for one class of data and serious for another.",
    ),
    "product_claim": (
        "What the product promises in public.",
        "A promise can be checked against the code only in its own words.",
    ),
}


def top_questions(selections: Sequence[Selection]) -> tuple[Question, ...]:
    """Return the top questions: by lenses in need, then by mandatory lenses, then by escalation policy."""
    needing: dict[str, list[Selection]] = {}
    for selection in selections:
        for item in selection.missing:
            needing.setdefault(item, []).append(selection)

    def rank(item: str) -> tuple[int, bool, int, str]:
        lenses = needing[item]
        weight = max(_MATERIALITY[each.lens.escalation_policy] for each in lenses)
        return -len(lenses), not any(each.mandatory for each in lenses), -weight, item

    return tuple(_question(item, needing[item]) for item in sorted(needing, key=rank)[:MAX_QUESTIONS])


def how_to_supply(item: str) -> str:
    entry = f"`{item}: …`" if item in CONTEXT_FIELDS else f"`{item}: {{path: FILE}}` under `artifacts`"
    return f'Add {entry} in .lensgate/product-context.yaml, or pass --context {item}="…" for one review.'


def _question(item: str, selections: Sequence[Selection]) -> Question:
    general = (f"The {item.replace('_', ' ')}.", "A lens gives no result without evidence that it requires.")
    missing, why = _ABOUT.get(item, general)
    lenses = tuple(sorted(selection.lens.lens for selection in selections))
    return Question(item=item, lenses=lenses, missing=missing, why=why, how=how_to_supply(item))
