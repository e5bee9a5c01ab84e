from textwrap import dedent

import pytest

from lensgate.adapters.change import read_change
from lensgate.adapters.code.reader import CodeLocation, CodeReader
from lensgate.adapters.git.repository import Repository
from lensgate.adapters.locate import ChangeSpec, locate
from lensgate.domain.change import Revision


class Project:
    """A real repository, with lines cited by their text."""

    def __init__(self, repo):
        self.repo = repo

    def write(self, files):
        self.repo.write({path: text and dedent(text).lstrip("\n") for path, text in files.items()})

    def commit(self, files, exclude=()):
        self.write(files)
        self.revision = Revision(root=str(self.repo.path), commit=self.repo.commit())
        self.reader = CodeReader(self.revision, exclude)
        return self

    def edit(self, files, exclude=()):
        """The working tree's change after writing these files."""
        self.write(files)
        change, _ = read_change(locate(ChangeSpec(), Repository.find(self.repo.path)), exclude)
        self.reader = CodeReader(change.revision, exclude)
        return change.files

    def line(self, path, text):
        lines = (self.repo.path / path).read_bytes().decode().split("\n")
        return next(number for number, line in enumerate(lines, 1) if text in line)

    def around(self, path, text, budget=6000, extra_text=""):
        return self.reader.surroundings_many([CodeLocation(path, [self.line(path, text)], extra_text)], budget)[0]

    def shown(self, path, text, **options):
        return "\n".join(excerpt.text for excerpt in self.around(path, text, **options))


@pytest.fixture
def project(repo):
    return Project(repo)
