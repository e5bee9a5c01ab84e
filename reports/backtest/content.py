"""The sentences and tables of a backtest, which its text and its page share."""

from collections import Counter

from lensgate.domain.backtest.case import PastCase
from lensgate.domain.backtest.result import Backtest, ScoredFinding, Setup
from lensgate.reports.content.words import count, money, place, series
from lensgate.reports.evaluation.figures import cost, describe_rate

CAVEATS = (
    "Ranges are 95% intervals. Ordinary commits are not proven clean: a finding on one may be a bug that nobody has "
    "fixed yet. The model may have seen a public repository's fixes in training."
)
HOW_TO_CORRECT = (
    "A model decides which finding is the catch. To overrule it, give the case `overrule: {FINDING_ID: true}` (or "
    "false) in the list that --cases reads; `label:` tells it which defect is meant. --save-cases writes that list."
)
_EVIDENCE = {"named": "names it", "revert": "reverts it", "blame": "by blame: weaker evidence", "listed": "as listed"}


def headline(backtest: Backtest) -> str:
    """Return the sentence that a team can decide on. It says so first if any case is missing from it."""
    found, blocked, each = backtest.scores["found"], backtest.scores.get("blocked"), backtest.per_review
    missing = f"INCOMPLETE: {len(backtest.unmeasured)} of {count(len(backtest.cases), 'case')} not yet measured."
    if each is None:
        return missing
    bugs = f"Of {count(found.bugs.sample, 'escaped bug')}, {found.bugs.count} found"
    commits = count(found.controls.sample, "ordinary commit")
    if blocked:
        rates = f"{bugs} and {blocked.bugs.count} blocked; {blocked.controls.count} of {commits} blocked"
    else:
        rates = f"{bugs}; {found.controls.count} of {commits} flagged"
    tokens = f"{each.input_tokens + each.output_tokens:,} tokens"
    price = tokens if each.cost_estimate_usd is None else money(each.cost_estimate_usd)
    sentence = f"{rates}; {price} for each review."
    return f"{missing} So far: {sentence}" if backtest.unmeasured else sentence


def next_step(backtest: Backtest) -> str:
    if not backtest.unmeasured:
        return ""
    kinds = Counter(failure.kind.replace("_", " ") for case in backtest.unmeasured for failure in case.failures)
    return (
        f"No rate counts {count(len(backtest.unmeasured), 'case')} with unanswered calls "
        f"({', '.join(f'{number} {kind}' for kind, number in kinds.items())}). Deal with the causes, then run the same "
        "command again: it asks only for what is missing, unless --no-cache is given."
    )


def causes(backtest: Backtest) -> list[str]:
    return list(dict.fromkeys(f"{case.name}: {each}" for case in backtest.unmeasured for each in case.failures))


def describe_setup(setup: Setup) -> dict[str, str]:
    reviewer = "one plain request" if setup.reviewer == "plain" else series(setup.profiles)
    return {"Reviewer": f"{reviewer} on {series(setup.models)}", "Judge": series(setup.judges), "Cases": setup.source}


def describe_costs(backtest: Backtest) -> dict[str, str]:
    spent, rows = backtest.spent, {}
    if each := backtest.per_review:
        tokens = f"{each.input_tokens:,} tokens in, {each.output_tokens:,} out"
        rows["Mean review"] = f"{cost(each.cost_estimate_usd)}; {each.calls:g} calls, {tokens}"
    rows["This run"] = f"{cost(spent.cost_estimate_usd)}; {count(spent.calls, 'call')}, {spent.cached:,} from the cache"
    return rows


def describe_votes(backtest: Backtest) -> dict[str, str]:
    """Return how many findings of each kind the votes discarded."""
    if not (discarded := backtest.discarded):
        return {}
    return {
        "Catches": describe_rate(discarded.catches),
        "Other findings on those commits": describe_rate(discarded.other_findings),
        "Findings on ordinary commits": describe_rate(discarded.control_findings),
    }


def split_rows(backtest: Backtest) -> list[list[str]]:
    rows = [[group, *map(describe_rate, rates.values())] for group, rates in backtest.splits.items()]
    return [["Bugs", *(rule.replace("_", " ").capitalize() for rule in backtest.scores)], *rows] if rows else []


def describe_fix(case: PastCase) -> str:
    return f"fixed by {case.fix[:10]} ({_EVIDENCE[case.evidence or 'listed']}): {case.fix_subject}" if case.fix else ""


def describe_finding(finding: ScoredFinding) -> str:
    """Return a finding's id, place and fate, without its summary."""
    fate: list[str] = ["blocks" if finding.blocks else finding.verdict]
    if finding.severity:
        fate.append(finding.severity)
    if finding.votes:
        fate.append(f"{sum(vote.keep is True for vote in finding.votes)} of {len(finding.votes)} votes")
    if finding.overruled:
        fate.append("judge overruled")
    return f"{'CATCH ' if finding.catch else ''}{finding.id} {place(finding.file, finding.line)} ({', '.join(fate)})"
