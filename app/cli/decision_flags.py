"""Flags that `decide`, `triage` and `feedback` share."""

from pathlib import Path
from typing import Annotated

from typer import Option

_WHICH, _TODOS = "Which result", "Tasks"

Run = Annotated[
    str | None,
    Option("--run", metavar="RUN", help="A run's id. By default, this project's latest.", rich_help_panel=_WHICH),
]
From = Annotated[
    Path | None,
    Option("--from", metavar="FILE", help="A JSON result, such as one from CI.", rich_help_panel=_WHICH),
]
Repo = Annotated[Path | None, Option(metavar="DIR", help="The repository.", rich_help_panel=_WHICH)]
Share = Annotated[
    bool, Option("--share", help="Also write .lensgate/decisions.yaml, which counts once it is on the base branch.")
]
Plan = Annotated[
    Path | None,
    Option(metavar="FILE", help="The plan, for plan_file, if not the reviewed one.", rich_help_panel=_TODOS),
]
Request = Annotated[
    int | None,
    Option("--pr", metavar="N", min=1, help="The request, for pr_checklist, if not the run's.", rich_help_panel=_TODOS),
]
