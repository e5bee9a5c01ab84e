"""Which profiles a review runs."""

from lensgate.domain.errors import UsageError
from lensgate.domain.options import ReviewOptions, split_names
from lensgate.domain.settings import Config
from lensgate.domain.text import LOOSE_CUTOFF, closest_match
from lensgate.domain.voting.gate import Gate
from lensgate.domain.voting.profile import SEVERITIES, Profile, Severity


def select_profiles(options: ReviewOptions, config: Config) -> tuple[Profile, ...]:
    names = split_names(options.profiles)
    switch = "--plan" if options.plan else "--lens-only" if options.lens_only else "--profile none"
    if options.plan or options.lens_only or "none" in names:
        if set(names) - {"none"}:
            raise UsageError(f"{switch} skips the voting panel, but --profile names one to run.", "Drop one of them.")
        if options.block_at:
            raise UsageError(f"{switch} skips the voting panel, which --block-at applies to.", "Drop one of them.")
        if options.candidates:
            raise UsageError(f"{switch} skips the voting panel, which --candidates needs.", "Drop one of them.")
        return ()
    for name in names:
        if name not in config.profiles:
            close = closest_match(name, config.profiles, LOOSE_CUTOFF)
            remedy = f"Did you mean {close}?" if close else f"The profiles are {', '.join(config.profiles)}."
            raise UsageError(f"There is no profile called {name!r}.", remedy)
    return tuple(_with_block_at(config.profiles[name], options.block_at) for name in names or config.default_profiles)


def _with_block_at(profile: Profile, block_at: Severity | None) -> Profile:
    """Apply --block-at where it blocks more."""
    if block_at is None:
        return profile
    gate = Gate.of(profile).at(max(block_at, profile.block_at or block_at, key=SEVERITIES.index))
    return profile.model_copy(update={"block_at": gate.block_at})


def models_by_role(profile: Profile, config: Config) -> dict[str, str]:
    """Return the model for the finder and for each lens."""
    return {role: config.voting_model(profile, role) for role in ("finder", *(lens.id for lens in profile.lenses))}
