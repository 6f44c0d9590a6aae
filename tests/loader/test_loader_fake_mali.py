"""A whole sample, linked with malicl::loader, on each way that a board offers the fake driver."""

import pytest
from programs import BUILD, run_json

FAKE = BUILD / "tests/fake_mali"


@pytest.mark.parametrize(
    ("icd_loader", "driver"),
    [("with Mali", None), ("empty", "libmali.so"), ("absent", "old/libmali.so")],
)
def test_hello_world_finds_the_mali(tmp_path, icd_loader, driver):
    if icd_loader == "absent":
        (tmp_path / "libOpenCL.so.1").touch()
        (tmp_path / "libOpenCL.so").touch()
    if driver:
        (tmp_path / "libmali.so.1").symlink_to(FAKE / driver)
    env = {
        "LD_LIBRARY_PATH": tmp_path,
        "OCL_ICD_VENDORS": tmp_path if driver else FAKE / "vendors",
        "FAKE_MALI_PROFILE": "t860",
    }
    result = run_json("tests/loader/hello_world", "--size", 37, env=env)
    assert "Mali-T860" in result["device"]
    assert result["verified"]
