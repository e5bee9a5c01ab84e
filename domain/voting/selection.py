"""Which profiles a review runs."""

from lensgate.domain.errors import UsageError
from lensgate.domain.options import ReviewOptions, split_names
from lensgate.domain.settings import Config
from lensgate.domain.text import LOOSE_CUTOFF, closest_match
from lensgate.domain.voting.profile import Profile


def select_profiles(options: ReviewOptions, config: Config) -> tuple[Profile, ...]:
    names = split_names(options.profiles)
    switch = "--plan" if options.plan else "--lens-only" if options.lens_only else "--profile none"
    if options.plan or options.lens_only or "none" in names:
        if set(names) - {"none"}:
            raise UsageError(f"{switch} skips the voting panel, but --profile names one to run.", "Drop one of them.")
        if options.candidates:
            raise UsageError(f"{switch} skips the voting panel, which --candidates needs.", "Drop one of them.")
        return ()
    for name in names:
        if name not in config.profiles:
            close = closest_match(name, config.profiles, LOOSE_CUTOFF)
            remedy = f"Did you mean {close}?" if close else f"The profiles are {', '.join(config.profiles)}."
            raise UsageError(f"There is no profile called {name!r}.", remedy)
    return tuple(config.profiles[name] for name in names or config.default_profiles)


def models_by_role(profile: Profile, config: Config) -> dict[str, str]:
    """Return the model for the finder and for each lens."""
    return {role: config.voting_model(profile, role) for role in ("finder", *(lens.id for lens in profile.lenses))}
