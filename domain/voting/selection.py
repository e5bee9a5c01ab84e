"""Which profiles a review runs."""

from lensgate.domain.errors import UsageError
from lensgate.domain.options import ReviewOptions, listed
from lensgate.domain.settings import Config
from lensgate.domain.text import LOOSE_CUTOFF, nearest
from lensgate.domain.voting.profile import Profile


def select_profiles(options: ReviewOptions, config: Config) -> tuple[Profile, ...]:
    names = listed(options.profiles)
    switch = "--plan" if options.plan else "--lens-only" if options.lens_only else "--profile none"
    if options.plan or options.lens_only or "none" in names:
        if set(names) - {"none"}:
            raise UsageError(f"{switch} skips the voting panel, but --profile names one to run.", "Drop one of them.")
        if options.candidates:
            raise UsageError(f"{switch} skips the voting panel, which --candidates needs.", "Drop one of them.")
        return ()
    for name in names:
        if name not in config.profiles:
            close = nearest(name, config.profiles, LOOSE_CUTOFF)
            remedy = f"Did you mean {close}?" if close else f"The profiles are {', '.join(config.profiles)}."
            raise UsageError(f"There is no profile called {name!r}.", remedy)
    return tuple(config.profiles[name] for name in names or config.default_profiles)


def roles(profile: Profile, config: Config) -> dict[str, str]:
    """Return the model for the finder and for each lens."""
    return {role: config.voting_model(profile, role) for role in ("finder", *(lens.id for lens in profile.lenses))}
