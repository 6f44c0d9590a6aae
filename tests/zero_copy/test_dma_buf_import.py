"""The dma_buf_import sample, on the fake driver, which takes a memfd for a dma_buf."""

import json
import os

import fake_mali
import pytest
from programs import obey_file_modes, run

SAMPLE = "samples/dma_buf_import"


def error_of(*args, preexec_fn=None, **settings):
    env = fake_mali.environment(**settings)
    return run(SAMPLE, *args, status=1, env=env, preexec_fn=preexec_fn).stderr


@pytest.mark.parametrize("size", ["67x45", "300x300"])  # neither fills its last cache line
def test_both_sides_are_imported(size):
    result, seen = fake_mali.run_on("g610", SAMPLE, "--json", "--size", size)
    assert seen["imports"] == 2 and {"buffer_ms", "image_ms"} <= json.loads(result.stdout).keys()


def test_a_bad_heap_or_size_is_named():
    assert "/no/heap: No such file" in error_of("--heap", "/no/heap")
    assert "limit" in error_of("--size", "99999x99999")


def test_a_heap_for_root_only_is_named_with_its_fix(tmp_path):
    heap = tmp_path / "system"
    heap.touch(0o000)
    error = error_of("--heap", heap, preexec_fn=obey_file_modes)
    assert "Permission denied" in error and "udev rule" in error


@pytest.mark.skipif(os.access("/dev/dma_heap/system", os.R_OK), reason="this machine has a heap")
def test_a_refused_memfd_does_not_hide_why_there_was_no_dma_buf():
    error = error_of("--size", "8x8", fail_name="clImportMemoryARM", fail_status=-30)
    assert error.startswith("dma_buf_import: cannot allocate from /dev/dma_heap/system: ")
