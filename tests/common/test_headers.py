"""The public headers stand alone, and the library has a name for what OpenCL's headers define."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from programs import SOURCE

CC = os.environ.get("CC", "cc")
FOLDERS = [*SOURCE.glob("common/**/include"), *SOURCE.glob("routines/*/include")]
HEADERS = sorted(header for folder in FOLDERS for header in folder.glob("malicl/*.h"))
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Werror"]
INCLUDES = [f"-I{folder}" for folder in FOLDERS]


def compile_with(*command):
    result = subprocess.run([*map(str, command)], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.mark.parametrize(
    "compiler, suffix, flags, alone",
    [
        (CC, "c", ["-std=c11"], True),
        (CC, "c", ["-std=c11", "-DCL_TARGET_OPENCL_VERSION=120"], False),
        ("c++", "cpp", ["-std=c++11"], False),
    ],
)
def test_each_header_compiles_twice(tmp_path, compiler, suffix, flags, alone):
    if not shutil.which(compiler):
        pytest.skip(f"install {compiler}")
    for group in [[header] for header in HEADERS] if alone else [HEADERS]:
        lines = "".join(f"#include <malicl/{header.name}>\n" for header in group)
        (tmp_path / f"{group[0].stem}.{suffix}").write_text(2 * lines + "int used;\n")
    assert len(HEADERS) > 15
    compile_with(compiler, "-fsyntax-only", *STRICT, *flags, *INCLUDES, *tmp_path.iterdir())


def test_every_function_has_c_linkage():
    for header in HEADERS:
        text = header.read_text()
        if re.search(r"^(?!static|typedef|#)\w.*\bmcl_\w+\(", text, re.M):
            assert "MCL_BEGIN_DECLS" in text or 'extern "C"' in text, header


def test_errors_orders_and_types_have_their_names(tmp_path):
    source = tmp_path / "names.c"
    head = "#include <malicl/malicl.h>\n#include <CL/cl_ext.h>\n"
    source.write_text(head)
    macros = compile_with(CC, "-E", "-dM", *INCLUDES, source)
    calls = {}
    for name, value in re.findall(r"#define (CL_\w+) \(?(-\d+|0x10[BDE]\w)\)?$", macros, re.M):
        number = int(value, 0)
        other_vendor = re.search("_(INTEL|IMG|QCOM|AMD|NV|EXT)$", name)
        if other_vendor or re.match("CL_(BUILD_(NONE|ERROR|IN_)|FLT|DBL|HALF_M)", name):
            continue
        if number < 0:
            calls[name] = "mcl_error_name"
        else:
            calls[name] = "mcl_channel_order_name" if number < 0x10D0 else "mcl_channel_type_name"
    assert len(calls) > 95

    body = "".join(f"puts({function}({name}));" for name, function in calls.items())
    source.write_text(f"{head}int main(void) {{ {body} }}\n")
    library = [
        Path(SOURCE, "common/src", name) for name in ("error.c", "image_format.c", "scope.c")
    ]
    unused = ["-ffunction-sections", "-Wl,--gc-sections"]  # so that OpenCL need not be linked
    compile_with(CC, *INCLUDES, *unused, source, *library, "-o", tmp_path / "names")
    assert compile_with(tmp_path / "names").split("\n")[:-1] == list(calls)
