"""Builds stand_in.c into every library that onnxruntime's CUDA provider asks for. Needs gcc and binutils."""

import re
import subprocess
from collections import defaultdict
from pathlib import Path

from zhtag.model.runtime import onnxruntime

SOURCE = Path(__file__).with_suffix(".c")
PROVIDER = Path(onnxruntime.__file__).parent / "capi/libonnxruntime_providers_cuda.so"
CUDNN = "libcudnn.so.9"
# Their first argument receives a handle, which must not be null.
MAKES_A_HANDLE = r"\w+Create(_v2|With\w+|\w+Descriptor)?|__cudaGetKernel|cuModule(LoadData|GetFunction)"


def output(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def build(folder):
    """Returns the variables that make a process use it, even where the real libraries are installed."""
    linked = re.findall(r" U (_*cu\w+)@?(\S*)", output("nm", "-D", "-u", PROVIDER))
    # cuDNN and part of the driver are looked up by name, at run time.
    looked_up = re.findall(rb"(cu(?:dnn)?[A-Z]\w+)\0", PROVIDER.read_bytes())
    names = {*dict(linked), *map(bytes.decode, looked_up)}
    stubs = [
        f"int {name}(void **handle) {{ *handle = malloc(1); return 0; }}"
        if re.fullmatch(MAKES_A_HANDLE, name)
        else f"int {name}(void) {{ return 0; }}"
        for name in sorted(names - set(re.findall(r"(\w+)\(", SOURCE.read_text())))
    ]
    (folder / "all.c").write_text("\n".join([f'#include "{SOURCE}"', *stubs]))

    versions = defaultdict(str)
    for name, version in linked:
        versions[version] += f"{name}; "
    script = [f"{version} {{ global: {listed} }};" for version, listed in versions.items() if version]
    (folder / "versions").write_text("\n".join(script))
    library = folder / "stand_in.so"
    output(
        "gcc", "-shared", "-fPIC", folder / "all.c", f"-Wl,--version-script={folder}/versions", "-o", library
    )

    aliases = [*re.findall(r"\[(libcu\S+)\]", output("readelf", "-d", PROVIDER)), CUDNN]
    for alias in aliases:
        (folder / alias).symlink_to(library)
    return {"LD_LIBRARY_PATH": str(folder), "LD_PRELOAD": " ".join(aliases)}
