"""The contract in docs/pictures.md, held against Pillow and OpenCV themselves."""

import subprocess

import numpy as np
import pytest
from programs import BUILD, SOURCE

Image = pytest.importorskip("PIL.Image", reason="install python3-pil")

FILTERS = ["nearest", "box", "bilinear", "bicubic", "lanczos"]
BUFFERS, IMAGES = 1, 2
# Few enough to compile quickly. Oclgrind runs the other builds, in test_resize_kernels.c.
PATHS = [(BUFFERS, 4), (BUFFERS, 3), (BUFFERS, 2), (BUFFERS, 1), (IMAGES, 4)]


@pytest.fixture(scope="module")
def scale():
    pipe = subprocess.PIPE
    with subprocess.Popen([BUILD / "tests/scale_pixels"], stdin=pipe, stdout=pipe) as server:

        def call(pixels, size, name, memory=BUFFERS, row="cpu"):
            height, width, channels = np.atleast_3d(pixels).shape
            line = f"{name} {row} {memory} {channels} {width} {height} {size[0]} {size[1]}\n"
            server.stdin.write(line.encode() + pixels.tobytes())
            server.stdin.flush()
            data = server.stdout.read(size[0] * size[1] * channels)
            return np.frombuffer(data, np.uint8).reshape(size[1], size[0], *pixels.shape[2:])

        yield call
    assert server.returncode == 0


def noise(random, size, channels, opaque=True):
    """Half of it black or white, to make the filters ring past both ends."""
    pixels = random.integers(-128, 384, (size[1], size[0], 4)).clip(0, 255).astype(np.uint8)
    if opaque:
        pixels[..., 3] = 255
    return pixels[..., :channels]


def size_pairs(random):
    yield from [((1, 1), (5, 4)), ((7, 9), (1, 1)), ((3, 200), (130, 2)), ((31, 17), (31, 17))]
    yield from [((64, 48), (32, 24)), ((90, 60), (15, 20)), ((20, 30), (20, 75)), ((2, 2), (9, 7))]
    yield (2001, 3), (2, 3)
    for _ in range(12):
        yield tuple(map(tuple, random.integers(1, 140, (2, 2)).tolist()))


def by_pillow(pixels, size, name):
    """Pillow takes a second channel for alpha, so it gets such pixels a channel at a time."""
    if pixels.ndim == 3 and pixels.shape[2] < 3:
        return np.dstack([by_pillow(plane, size, name) for plane in np.moveaxis(pixels, 2, 0)])
    return np.asarray(Image.fromarray(pixels).resize(size, getattr(Image, name.upper())))


def pillows_boxes_are_right(source, target):
    """Whether each source pixel is in exactly one of Pillow's boxes, when it reduces."""
    impulses = 255 * np.eye(source, dtype=np.uint8)
    counts = (by_pillow(impulses, (target, source), "box") > 0).sum(axis=1)
    return target >= source or source > 255 * target or (counts == 1).all()


def difference(got, expected):
    return np.abs(got.astype(int) - expected).max()


@pytest.mark.parametrize(
    ("name", "memory", "channels"),
    [("nearest", BUFFERS, 4)] + [(name, *path) for path in PATHS for name in FILTERS[1:]],
)
def test_two_passes_are_pillows_to_the_bit(scale, name, memory, channels):
    random = np.random.default_rng([len(name), memory, channels])
    for source, target in size_pairs(random):
        if name == "box" and not all(map(pillows_boxes_are_right, source, target)):
            continue
        pixels = noise(random, source, channels)
        got = scale(pixels, target, name, memory)
        assert difference(got, by_pillow(pixels, target, name)) == 0, (source, target)


@pytest.mark.parametrize(
    ("row", "memory", "channels"), [("g610", IMAGES, 4), ("discrete", BUFFERS, 4)]
)
def test_one_pass_is_pillows_within_a_level(scale, row, memory, channels):
    random = np.random.default_rng(2)
    for name, source, target in [
        ("bilinear", (256, 150), (128, 75)),
        ("bilinear", (171, 233), (93, 71)),
        ("bilinear", (100, 400), (51, 399)),
        ("box", (300, 90), (75, 30)),
    ]:
        pixels = noise(random, source, channels)
        got = scale(pixels, target, name, memory, row)
        assert difference(got, by_pillow(pixels, target, name)) <= 1
        assert (got[..., 3] == 255).all()


@pytest.mark.parametrize(
    ("memory", "channels"), [(BUFFERS, 4), (BUFFERS, 1), (IMAGES, 4), (IMAGES, 1)]
)
def test_the_sampler_is_opencvs_within_two_levels(scale, memory, channels):
    cv2 = pytest.importorskip("cv2", reason="install python3-opencv")
    random = np.random.default_rng(3)
    for source, target in [*size_pairs(random), ((8191, 2), (7001, 3))]:
        pixels = noise(random, source, channels, opaque=False)
        expected = cv2.resize(pixels, target, interpolation=cv2.INTER_LINEAR)
        got = scale(pixels, target, "sampler", memory)
        assert difference(got, np.atleast_3d(expected)) <= 2, (source, target)


@pytest.mark.parametrize("target", [(128, 128), (512, 512), (192, 320)])
def test_the_sampler_on_buffers_does_not_brighten(scale, target):
    """At these ratios, many blends end in exactly a half."""
    pixels = np.random.default_rng(4).integers(0, 256, (256, 256, 4), np.uint8)
    cv2 = pytest.importorskip("cv2", reason="install python3-opencv")
    exact = cv2.resize(pixels.astype(np.float32), target, interpolation=cv2.INTER_LINEAR)
    assert abs((scale(pixels, target, "sampler") - exact).mean()) < 0.01


@pytest.mark.parametrize("row", ["cpu", "g610"])
@pytest.mark.parametrize("name", FILTERS[1:])
def test_every_source_pixel_counts_once(scale, name, row):
    """Each line of the source has one white pixel, on a grey that leaves room for ringing."""
    random = np.random.default_rng(5)
    pairs = [(13, 6), (17, 10), (500, 224), (720, 224)]
    pairs += [(int(n * random.uniform(1.1, 5)), n) for n in random.integers(12, 90, 20).tolist()]
    for source, target in pairs:
        impulses = 55 + 200 * np.eye(source, dtype=np.uint8)
        across = scale(impulses, (target, source), name, row=row)
        down = scale(impulses, (source, target), name, row=row).T
        for response in (across.astype(int) - 55, down.astype(int) - 55):
            if name == "box":
                assert ((response > 0).sum(axis=1) == 1).all(), (source, target)
            else:  # an edge cuts the filter off, and the pixels near it make up for that
                shares = response.sum(axis=1) / 200 * source / target
                edge = 3 * source // target
                assert shares.min() > 0.5, (source, target)
                assert np.abs(shares[edge:-edge] - 1).max(initial=0) < 0.15, (source, target)


@pytest.mark.parametrize(
    ("name", "size", "memory", "row"),
    [(name, size, BUFFERS, "cpu") for name in FILTERS for size in [(32, 29), (150, 131)]]
    + [("lanczos", (150, 131), IMAGES, "cpu")]
    + [("bilinear", (32, 29), IMAGES, "g610"), ("bilinear", (32, 29), BUFFERS, "discrete")],
)
def test_a_disc_gets_no_fringe(scale, name, size, memory, row):
    """Neither the hidden magenta nor ringing in alpha may change the disc's colour."""
    y, x = np.mgrid[-32:32, -32:32]
    inside = (x * x + y * y < 500)[..., None]
    pixels = np.where(inside, [40, 200, 90, 255], [255, 0, 255, 0]).astype(np.uint8)
    got = scale(pixels, size, name, memory, row).astype(int)
    alpha = got[..., 3:]
    assert (alpha.min(), alpha.max()) == (0, 255)
    assert (np.abs(got[..., :3] - [40, 200, 90]) * alpha / 255).max() <= 2


@pytest.mark.parametrize("name", ["box", "bilinear"])
def test_translucent_pictures_look_as_pillows_do(scale, name):
    pixels = np.asarray(Image.open(SOURCE / "assets/chart.png"))
    seen = [
        picture[..., :3] * (picture[..., 3:] / 255)
        for picture in (scale(pixels, (211, 97), name), by_pillow(pixels, (211, 97), name))
    ]
    assert np.abs(seen[0] - seen[1]).max() <= 2
