"""How large a change may be."""

from lensgate.domain.errors import UsageError

MAX_DIFF_BYTES = 64 << 20
MAX_FILES = 20_000


def check_size(size: int) -> None:
    if size > MAX_DIFF_BYTES:
        raise UsageError(
            f"The diff is larger than the limit of {MAX_DIFF_BYTES >> 20} MiB.",
            "Review it in parts, or leave generated files out (in a repository, with `exclude`).",
        )


def check_file_count(count: int) -> None:
    if count > MAX_FILES:
        raise UsageError(
            f"The change has more files than the limit of {MAX_FILES:,}.", "Check the base, or review it in parts."
        )
