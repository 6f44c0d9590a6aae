"""Every sample that is built, with arguments for a small run of an awkward size."""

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


def small_run(name, folder):
    """The program and its arguments. Any output goes into `folder`."""
    program = f"samples/{name}"
    usage = run(program, "--help").stdout
    command = [program, "--json", "--repeat", 1, "--size", "67x45" if "--size WxH" in usage else 67]
    if "--output" in usage:
        command += ["-o", folder / ("out.npy" if "OUT.npy" in usage else "out.png")]
    return command


def assert_tidy(seen):
    assert (seen["live_objects"], seen["open_maps"], seen["misuses"]) == (0, 0, 0), seen
