"""Create the forge client for a site."""

from lensgate.adapters.forges.forge import Forge
from lensgate.adapters.forges.github import GitHub
from lensgate.adapters.forges.gitlab import GitLab
from lensgate.adapters.forges.site import Site, token_for
from lensgate.domain.errors import UsageError


def forge_at(site: Site) -> Forge:
    token = token_for(site)
    if token is None:
        raise UsageError(f"There is no token for {site.server}.", f"Set {' or '.join(site.token_names)}.")
    return GitHub(site, token) if site.kind == "github" else GitLab(site, token)
