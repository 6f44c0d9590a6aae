"""The folder that the deploy target packs, copied away from the build."""

import json
import re
import shlex
import shutil

import pytest
from consumers import shell
from programs import BUILD
from run_paths import unsafe_run_paths


@pytest.fixture(scope="module")
def board(tmp_path_factory):
    shell("cmake --build . --target deploy", BUILD)
    return shutil.copytree(BUILD / "deploy", tmp_path_factory.mktemp("board") / "malicl")


def test_sgemm_runs_with_no_other_file(board, tmp_path):
    (tmp_path / "samples").mkdir()
    shutil.copy(board / "samples/sgemm", tmp_path / "samples")
    for library in board.glob("lib/malicl/libmalicl_*"):  # there are some in a shared build only
        (tmp_path / "lib/malicl").mkdir(parents=True, exist_ok=True)
        shutil.copy(library, tmp_path / "lib/malicl")
    assert json.loads(shell("./samples/sgemm --size 33 --json", tmp_path))["verified"]


def test_no_built_or_deployed_run_path_names_the_current_folder(board):
    for folder in [board, *(BUILD / name for name in ("samples", "tools", "lib", "tests"))]:
        assert unsafe_run_paths(folder) == {}


def test_the_report_names_the_newest_glibc_symbol(board):
    files = [path for path in board.rglob("*") if path.is_file()]
    binaries = [str(path) for path in files if path.read_bytes().startswith(b"\x7fELF")]
    symbols = shell(shlex.join(["nm", "-Du", *binaries]), board)
    newest = max(int(minor) for minor in re.findall(r"@GLIBC_2\.(\d+)", symbols))
    assert f"needs glibc 2.{newest} or later" in (board / "REQUIREMENTS.txt").read_text()


def test_the_benchmark_scripts_come_along(board):
    if not (BUILD / "bench/report").is_file():
        pytest.skip("the benchmarks are not built")
    assert "usage" in shell("bench/report --help", board).lower()
    assert {p.name for p in board.glob("bench/*.py")} == {p.name for p in BUILD.glob("bench/*.py")}


def test_picture_samples_use_the_packed_libpng(board):
    if not (board / "samples/image_scaling").exists():
        pytest.skip("the picture samples are not built")
    assert re.search(rf"libpng\S+ => {board}/", shell("ldd samples/image_scaling", board))
    assert not list(board.rglob("libOpenCL*"))


def test_networks_use_the_packed_protobuf_c(board):
    if not (board / "samples/classify").exists():
        pytest.skip("classify is not built")
    for program in ("samples/classify", "tools/malicl"):
        assert re.search(rf"libprotobuf-c\S+ => {board}/", shell(f"ldd {program}", board))


def test_the_command_finds_its_layer(board):
    if " trace " not in shell("tools/malicl --help", board):
        pytest.skip("malicl trace is not built")
    shell("tools/malicl trace -o ../trace.json -- samples/hello_world --size 9", board)
    assert "add4" in (board.parent / "trace.json").read_text()
