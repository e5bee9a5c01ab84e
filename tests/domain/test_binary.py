import gzip
import io
import random
import zipfile

import pytest

from lensgate.domain.binary import CHUNK_BYTES, SAMPLE_BYTES, is_binary

NOISE = random.Random(0).randbytes(40_000)
PADDINGS = {
    "controls": b"\x01" * 60,
    "past the sample": b"\x01" * (SAMPLE_BYTES + 9),
    "across chunks": b"\0" * (CHUNK_BYTES - 8),
    "noise": NOISE.replace(b"\n", b""),
}
ELF = b"\x7fELF\2\1\1\0" + NOISE + b"\0\nusage: tool [options] FILE\n\0"


@pytest.mark.parametrize("padding", PADDINGS)
@pytest.mark.parametrize("start", [b"# ", b"MZ = 1 # ", b"\x89PNG\r\n"])
@pytest.mark.parametrize("name", ["config.ru", "Dockerfile.prod", "x.pth", "Podfile"])
def test_no_padding_hides_a_line_of_code(name, start, padding):
    assert not is_binary(name, start + PADDINGS[padding] + b'\nsystem("x")\n')


def test_a_control_byte_on_every_line_hides_nothing():
    assert not is_binary("config.ru", b"#" + b"\1" * 900 + b'\nsystem("x") #\1\n')


def test_an_executable_is_not_trusted_for_its_ending():
    script = b"#" + b"\1" * 900 + b"\nreboot\n"
    assert (is_binary("install.bin", script), is_binary("install.bin", script, executable=True)) == (True, False)


def test_real_binaries_stay_binary():
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr(zipfile.ZipInfo("model/data.pkl"), NOISE)
    files = {"tool": ELF, "tool-1.2": ELF, "libx.so.1": ELF, "x.o": ELF, "x.pth": archive.getvalue()}
    files |= {"x.svgz": gzip.compress(NOISE, mtime=0), "zeros.dat": bytes(100_000)}
    files |= {f"{seed}.dat": random.Random(seed).randbytes(300 * 2 ** (seed % 14)) for seed in range(42)}
    assert [name for name, data in files.items() if not is_binary(name, data)] == []
    assert is_binary("tool", ELF, executable=True)
