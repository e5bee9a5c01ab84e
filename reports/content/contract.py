"""The contract section. Dissent comes first, since a majority can outvote the one judge that was right."""

from lensgate.domain.contract.result import CheckResult, ContractResult, Detail, Judgement, LensVerdict
from lensgate.reports.content.blocks import Block, Item, Note, Output, Section, Tone, View, facts, listed
from lensgate.reports.content.words import clip, humanise, place, sentence

_OUTPUT_LINES = 12


def dissenters(contract: ContractResult) -> list[Judgement]:
    """Return the judges that failed the change. A judge whose call failed is a gap, not dissent."""
    return [judge for judge in _judges(contract) if not judge.passed and judge.error is None]


def unmet_criteria(contract: ContractResult) -> list[str]:
    """Return the criteria that any judge marked as unmet."""
    return list(dict.fromkeys(detail.criterion for detail in contract.panel.details)) if contract.panel else []


def contract_section(contract: ContractResult | None, view: View) -> Section:
    if contract is None:
        return Section("contract", "Contract", [])
    against = dissenters(contract)
    judges = _judges(contract)
    others = [judge for judge in judges if judge.error is not None or (judge.passed and view.explain)]
    blocks = listed([_judge_item(judge, contract, view) for judge in (*against, *others)], view)
    if contract.panel:
        blocks += listed([_unmet(detail) for detail in contract.panel.details], view)
    blocks.append(
        facts(
            ("Title", contract.title),
            ("Judges", f"{contract.panel.summary} (score {contract.panel.score})" if contract.panel else ""),
            ("In favour", ", ".join(judge.lens for judge in judges if judge.passed)),
            ("Veto", ", ".join(contract.veto)),
            ("Why", " ".join(map(sentence, contract.reasons))),
        )
    )
    passed = "passed over unmet criteria" if unmet_criteria(contract) else "met"
    state = {True: passed, False: "not met", None: "undecided"}[contract.passed]
    return Section("contract", f"Contract: {state}", blocks + _checks(contract.checks, view))


def _judges(contract: ContractResult) -> tuple[Judgement, ...]:
    verdicts: tuple[LensVerdict, ...] = contract.panel.lens_verdicts if contract.panel else ()
    return contract.judges or tuple(Judgement(**verdict.model_dump()) for verdict in verdicts)


def _judge_item(judge: Judgement, contract: ContractResult, view: View) -> Item:
    name = judge.lens + (" (veto)" if judge.lens in contract.veto else "")
    if view.explain and judge.model:
        name += f" ({judge.model})"
    if judge.error is not None:
        return Item(name, "no verdict", "warn", details=[judge.error])
    details = [judge.feedback] if judge.feedback and judge.feedback != judge.summary else []
    if view.explain:
        details += [f"{'Met' if d.passed else 'Unmet'}, {d.criterion}: {d.message}" for d in judge.details]
    if judge.passed:
        return Item(f"{name}: {judge.summary}", "passed", "good", details=details)
    outvoted = contract.panel is not None and contract.panel.passed
    return Item(f"{name}: {judge.summary}", "dissent" if outvoted else "failed", "bad", details=details)


def _unmet(detail: Detail) -> Item:
    return Item(f"{detail.criterion}: {detail.message}", "unmet", "bad", place(detail.file, detail.line))


def _checks(checks: tuple[CheckResult, ...], view: View) -> list[Block]:
    ordered = sorted(checks, key=lambda check: (check.status == "passed", not check.required))
    blocks = listed([_check_item(check) for check in ordered], view)
    for check in view.truncate(ordered)[0]:
        if check.output.strip() and (view.explain or check.status != "passed"):
            lines = check.output.strip("\n").split("\n")
            shown = lines if view.explain else [clip(line, 400) for line in lines[-_OUTPUT_LINES:]]
            part = f", last {len(shown)} of {len(lines):,} lines" if len(shown) < len(lines) else ""
            blocks += [Note(f"Output of {check.name}{part}:", "quiet"), Output("\n".join(shown))]
    return blocks


def _check_item(check: CheckResult) -> Item:
    tone: Tone = "good" if check.status == "passed" else "bad" if check.required and check.failed else "warn"
    about = ["required" if check.required else "optional"]
    if check.exit_code:
        about.append(f"exit {check.exit_code}")
    details = [check.note] if check.note else []
    if check.duration_s:
        about.append(f"{check.duration_s:.1f} s")
    return Item(f"check {check.name} ({', '.join(about)})", humanise(check.status), tone, details=details)
