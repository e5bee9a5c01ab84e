"""Read a change as a review would."""

from lensgate.adapters.change import read_change
from lensgate.adapters.git.repository import Repository
from lensgate.adapters.locate import ChangeSpec, locate


def read(folder, exclude=(), **flags):
    return read_change(locate(ChangeSpec(**flags), Repository.find(folder)), exclude)[0]


def rows(change):
    """The added and removed rows by path."""
    return {file.path: [line.sign + line.text for line in file.lines() if line.sign != " "] for file in change.files}
