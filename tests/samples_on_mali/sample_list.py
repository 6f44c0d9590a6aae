"""Every sample that is built, with arguments for a small run of an awkward size."""

import struct

import numpy as np
from programs import BUILD, SOURCE, run

SAMPLES = sorted(
    main.parent.name
    for main in SOURCE.glob("samples/*/main.c")
    if (BUILD / "samples" / main.parent.name).is_file()
)

# What a profile lacks, so that the sample must say so and exit with 77.
UNSUPPORTED = {
    "device_enqueue": {"t860", "g52", "g610", "mesa"},
    "dma_buf_import": {"mesa"},
    "int64_atomics": {"mesa"},
}


def write_bmp(path, gray):
    """Saves a 2-D array as a 24-bit BMP, top row first."""
    height, width = gray.shape
    rows = np.pad(gray.astype(np.uint8).repeat(3, axis=1), [(0, 0), (0, -3 * width % 4)])
    header = struct.pack("<2sI4xIIiiHH24x", b"BM", 54 + rows.size, 54, 40, width, -height, 1, 24)
    path.write_bytes(header + rows.tobytes())
    return path


def small_run(name, folder):
    """The program and its arguments. Any output goes into `folder`."""
    program = f"samples/{name}"
    usage = run(program, "--help").stdout
    command = [program, "--json", "--repeat", 1]
    if name == "dense_layer":
        return [*command, "-m", 19, "-n", 37, "-k", 45, "--type", "i8"]
    if name == "classify":  # whose --size is the model's
        return [*command, "--input-size", "67x45", "--frames", 3]
    command += ["--size", "67x45" if "--size WxH" in usage else 67]
    if "--output" in usage:
        command += ["-o", folder / ("out.npy" if "OUT.npy" in usage else "out.png")]
    if name == "image_scaling":  # whose --size is the output's, and whose own input is large
        noise = np.random.default_rng(1).integers(0, 256, (83, 101))
        command.append(write_bmp(folder / "in.bmp", noise))
    if name == "frame_to_tensor":  # the same
        command += ["--input-size", "128x45"]
    return command


def assert_tidy(seen):
    assert (seen["live_objects"], seen["open_maps"], seen["misuses"]) == (0, 0, 0), seen
