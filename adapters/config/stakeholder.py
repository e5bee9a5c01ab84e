"""A project's mandatory rules, product context and shared decisions."""

import posixpath
import re

from lensgate.adapters.config.library import Library
from lensgate.adapters.config.patterns import to_globs
from lensgate.adapters.config.project_files import DecisionsFile, LensPolicyFile, ProductContextFile
from lensgate.adapters.config.source import Issues, read_file
from lensgate.adapters.config.trust import Project
from lensgate.adapters.config.yaml_file import read_text
from lensgate.domain.decisions import Decision
from lensgate.domain.masking import mask
from lensgate.domain.spelling import nearest, suggest
from lensgate.domain.stakeholder.lens import CONTEXT_FIELDS, Artifact, LensPolicy, MandatoryRule, ProductContext
from lensgate.domain.stakeholder.registry import by_any_name


def lens_policy(project: Project, library: Library, issues: Issues) -> LensPolicy:
    content, source = read_file(project.folder.files.get("lens-policy.yaml"), LensPolicyFile, issues, has_rules=True)
    known, rules = by_any_name(library.stakeholder.values()), {}
    for rule, section in content.mandatory_lenses.items():
        key = f"mandatory_lenses.{rule}.lenses"
        for name in section.lenses:
            if name in library.unreadable:
                continue
            if name not in known:
                source.fault(key, f"`{name}` is not a stakeholder lens.", suggest(name, known))
            elif known[name].status != "READY":
                message = f"`{name}` is {known[name].status}, and only a READY lens can be mandatory."
                source.fault(key, message, "Remove it from the rule.")
        names = dict.fromkeys(known[name].lens for name in section.lenses if name in known)
        rules[rule] = MandatoryRule(surface_globs=to_globs(section.surface_globs), lenses=tuple(names))
    return LensPolicy(todo_target=content.todo_target, mandatory_lenses=rules)


def product_context(project: Project, library: Library, issues: Issues) -> ProductContext:
    content, source = read_file(project.folder.files.get("product-context.yaml"), ProductContextFile, issues)
    wanted = {
        name for lens in library.stakeholder.values() for name in lens.required_artifacts + lens.optional_artifacts
    }
    wanted.update(CONTEXT_FIELDS)
    artifacts = {}
    for name, section in content.artifacts.items():
        if name not in wanted and not library.unreadable:
            if close := nearest(name, wanted, cutoff=0.85):
                source.fault(f"artifacts.{name}", "No lens asks for this artifact.", f"Did you mean `{close}`?")
            else:
                issues.notices.append(f"{source.name}: no lens asks for the artifact `{name}`.")
        try:
            with issues.collecting():
                artifacts[name] = (
                    _read(section.path, project) if section.path else Artifact(text=mask(section.text or ""))
                )
        except ValueError as error:
            source.fault(f"artifacts.{name}.path", *error.args)
    fields = {name: mask(text) for name in CONTEXT_FIELDS if (text := getattr(content, name))}
    return ProductContext(fields=fields, artifacts=artifacts)


def _read(written: str, project: Project) -> Artifact:
    """Raises ValueError(message, remedy)."""
    path = posixpath.normpath(written.replace("\\", "/"))
    if re.match(r"/|~/|[A-Za-z]:|\.\.(/|$)", path) or not path.isprintable():
        raise ValueError("This path leads out of the repository.", "Write it from the repository's root.")
    data = project.read_artifact(path)
    text = "" if data is None else read_text(data, path)
    if "\0" in text:
        raise ValueError(f"{path} is not a text file.", "Point at a plain-text or Markdown version.")
    return Artifact(text=mask(text), path=path)


def shared_decisions(project: Project, issues: Issues) -> tuple[Decision, ...]:
    content, _ = read_file(project.folder.files.get("decisions.yaml"), DecisionsFile, issues)
    return tuple(
        Decision.model_validate(entry.given() | {"reason": mask(entry.reason), "source": "shared"})
        for entry in content.decisions
    )
