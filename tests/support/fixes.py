"""A branch whose defects a finder offers to fix."""

from tests.support.reviews import findings, proposal

RUN = "import os\n\n\ndef run(name):\n    command = 'ls ' + name\n    os.system(command)\n    return 0\n"
CALL = "    os.system(command)"
FIXED_CALL = "    os.execvp('ls', ['ls', name])"


def fixing(replacement=FIXED_CALL, replaces=None, file="run.py", line=6, quote=CALL, category="CWE-78"):
    claim = proposal(file, line, quote, category, "The name reaches a shell.")
    return claim | {"replacement": replacement, "replaces": replaces}


async def reviewed(reviewer, *proposals, files=None, base=None, **options):
    reviewer.repo.commit({"README": "A shop.\n", **(base or {})})
    reviewer.repo.branch()
    reviewer.repo.commit(files or {"run.py": RUN})
    reviewer.on("findings", findings(*(proposals or [fixing()])))
    return await reviewer.review(base="main", **options)
