"""Whether a lens may use the routes that it was given."""

from collections.abc import Sequence

from lensgate.domain.calls import Isolation, Route
from lensgate.domain.job import Job
from lensgate.domain.stakeholder.lens import StakeholderLens


def lens_roles(lens: StakeholderLens) -> list[str]:
    return [lens.lens, "safety"] if lens.safety_directive else [lens.lens]


def role_route(job: Job, role: str) -> Route:
    return job.routes[job.config.model(role)]


def lens_routes(job: Job, lens: StakeholderLens) -> list[Route]:
    """The lens's own route, then its validator's if it has one."""
    return [role_route(job, role) for role in lens_roles(lens)]


def isolation_of(routes: Sequence[Route]) -> Isolation:
    return "tool-free" if all(route.isolation == "tool-free" for route in routes) else "behavioral"


def isolation_problem(routes: Sequence[Route], mandatory: bool, allow_degraded: bool) -> str | None:
    loose = [route.model for route in routes if route.isolation == "behavioral"]
    if not loose or (allow_degraded and not mandatory):
        return None
    other = ", which a mandatory lens requires." if mandatory else ", or pass --allow-degraded-lens-isolation."
    return f"{loose[0]} cannot be kept from using tools. Choose a tool-free model{other}"
