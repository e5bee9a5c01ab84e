"""The project's conventions, as the finder and the voters both see them."""

from lensgate.domain.settings import Config
from lensgate.domain.voting.profile import Profile
from lensgate.stages.prompting import fence


def guidelines_blocks(config: Config, profile: Profile) -> tuple[str, ...]:
    text = "\n\n".join(filter(None, (config.guidelines.strip(), profile.guidelines.strip())))
    return (fence("guidelines", text),) if text else ()
