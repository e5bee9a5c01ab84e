"""Which profiles a review runs."""

from difflib import get_close_matches

from lensgate.domain.errors import UsageError
from lensgate.domain.options import ReviewOptions, listed
from lensgate.domain.settings import Config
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
            close = get_close_matches(name, config.profiles, n=1)
            known = f"The profiles are {', '.join(config.profiles)}."
            raise UsageError(f"There is no profile called {name!r}.", f"Did you mean {close[0]}?" if close else known)
    return tuple(config.profiles[name] for name in names or config.default_profiles)


def roles(profile: Profile, config: Config) -> dict[str, str]:
    """The model for the finder and for each lens."""
    return {role: config.voting_model(profile, role) for role in ("finder", *(lens.id for lens in profile.lenses))}
