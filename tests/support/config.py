"""Configuration, loaded from files as a review loads it."""

import os
from pathlib import Path

import pytest

from lensgate.adapters.config.load import load_config
from lensgate.adapters.git.repository import Repository
from lensgate.domain.errors import ConfigError

RULE = 'mandatory_lenses:\n  exports:\n    surface_globs: ["**/admin/**"]\n    lenses: [insider-abuse]\n'


def load(repo, **options):
    """What judges the working tree against `main`, with the notices."""
    found = Repository.find(repo.path)
    usual = {"trusted_ref": "main", "worktree": True, "config_dir": None, "model": None, "limits": {}}
    return load_config(found, trusted_commit=found.head() and found.resolve("main"), **usual | options)


def in_folder(files):
    return {f".lensgate/{name}": content for name, content in files.items()}


def configure(repo, files, **options):
    repo.write(in_folder(files))
    return load(repo, **options)


def problems(repo, files, **options):
    with pytest.raises(ConfigError) as caught:
        configure(repo, files, **options)
    return [str(problem) for problem in caught.value.problems]


def write_user_config(text):
    Path(os.environ["LENSGATE_USER_CONFIG"]).write_text(text)
