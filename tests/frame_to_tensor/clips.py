"""Random clips for frame_to_tensor, and what they should become, in NumPy."""

import subprocess

import numpy as np
from programs import run_json

SAMPLE = "samples/frame_to_tensor"
KR_KB = {601: (0.299, 0.114), 709: (0.2126, 0.0722), 2020: (0.2627, 0.0593), "240m": (0.212, 0.087)}
LEFT, CENTRE, TOP_LEFT = (0, 0.5), (0.5, 0.5), (0, 0)


def random_frames(count, width, height, shared=(2, 2), bits=8, seed=1):
    """A list of (Y, U, V). `shared` is the number of pixels to a chroma sample, across and down."""
    rng = np.random.default_rng(seed)
    chroma = (-(-height // shared[1]), -(-width // shared[0]))
    kind = np.uint8 if bits == 8 else "<u2"
    return [
        [
            rng.integers(0, 1 << bits, shape).astype(kind)
            for shape in [(height, width), chroma, chroma]
        ]
        for _ in range(count)
    ]


def y4m(frames, tags="C420mpeg2", marker=b"FRAME\n"):
    height, width = frames[0][0].shape
    header = f"YUV4MPEG2 W{width} H{height} F25:1 Ip A1:1 {tags}".rstrip().encode() + b"\n"
    return header + b"".join(marker + b"".join(p.tobytes() for p in f) for f in frames)


def interpolate(plane, xs, ys):
    """Bilinear, at the given columns and rows, with the edges repeated."""
    rows = np.array([np.interp(xs, np.arange(len(row)), row) for row in plane.astype(float)])
    return np.array([np.interp(ys, np.arange(len(column)), column) for column in rows.T]).T


def padded(plane, stride, rows):
    data = plane.reshape(len(plane), -1).view(np.uint8)
    room = [(0, rows - len(data)), (0, stride - data.shape[1])]
    return np.pad(data, room, constant_values=0xA5).tobytes()


def to_rgb(frame, matrix=601, full=False, siting=LEFT, bits=8):
    """Levels from 0 to 255, as channels, rows and columns."""
    luma, *chroma = frame
    axes = [
        np.arange(size) if samples == size else (np.arange(size) - at) / round(size / samples)
        for size, samples, at in zip(luma.shape[::-1], chroma[0].shape[::-1], siting)
    ]
    k, top = 1 << (bits - 8), (1 << bits) - 1
    y = luma / top if full else (luma - 16.0 * k) / (219 * k)
    u, v = ((interpolate(c, *axes) - 128 * k) / (top if full else 224 * k) for c in chroma)
    kr, kb = KR_KB[matrix]
    r, b = y + 2 * (1 - kr) * v, y + 2 * (1 - kb) * u
    return 255 * np.clip([r, (y - kr * r - kb * b) / (1 - kr - kb), b], 0, 1)


def convert(folder, data, *args, **options):
    """Runs the sample on these bytes, and returns its tensor and its report."""
    (folder / "in").write_bytes(data)
    out = folder / "out.npy"
    report = run_json(SAMPLE, folder / "in", "-o", out, "--repeat", 1, *args, **options)
    return np.load(out), report


def ffmpeg(*args, data=b""):
    return subprocess.check_output(["ffmpeg", "-v", "error", *map(str, args)], input=data)


def assert_levels(actual, expected, within=1):
    assert np.shape(actual) == np.shape(expected)
    assert np.abs(np.asarray(actual, float) - expected).max() <= within
