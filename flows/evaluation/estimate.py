"""A dry run: the calls that an evaluation would start with are built and sized, and none is sent."""

from lensgate.domain.cost import cost_usd
from lensgate.domain.evaluation.result import Estimate
from lensgate.domain.voting.profile import Profile
from lensgate.flows.evaluation.measure import reviews, validator_calls
from lensgate.flows.evaluation.staging import Staged
from lensgate.flows.evaluation.subject import Target
from lensgate.flows.preview import preview


def estimate(stage: Staged) -> Estimate:
    target = stage.target
    prices = {route.model: route.price for route in target.routes.values()}
    planned = [call for _, _, job in reviews(stage) for call in preview(job).calls]
    sizes = [(prices[call.model], call.input_tokens, call.max_output_tokens) for call in planned if call.fits]
    checks = [call for _, call in validator_calls(target)]
    sizes += [
        (call.route.price, call.request.input_tokens, call.request.max_tokens)
        for call in checks
        if call.request.room(call.route) >= 0
    ]
    priced = all(prices.values())
    return Estimate(
        subject=target.subject,
        calls=len(sizes),
        further_calls=_further(target, sum(call.fits for call in planned)),
        oversize_calls=len(planned) + len(checks) - len(sizes),
        input_tokens=sum(asked for _, asked, _ in sizes),
        input_cost_usd=sum(cost_usd(price, asked, 0) or 0 for price, asked, _ in sizes) if priced else None,
        max_cost_usd=sum(cost_usd(*size) or 0 for size in sizes) if priced else None,
        notices=target.notices,
    )


def _further(target: Target, first_calls: int) -> str:
    if isinstance(target.tested, Profile):
        labels = sum(len(case.expect) for case in target.corpus.cases)
        voters = len(target.tested.lenses)
        return f"{voters} votes on each finding proposed: {labels * voters} if the finder proposes just the defects"
    if target.tested.safety_directive:
        return f"a safety check on each of the lens's {first_calls} answers, and both again where one is unsafe"
    return ""
