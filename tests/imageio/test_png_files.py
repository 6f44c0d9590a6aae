"""Every kind of PNG, generated here, against a decoder written from the specification."""

import resource
import struct
import zlib

import numpy as np
import png_format
import pytest
from converter import convert, decode, refusal
from png_format import CHANNELS, GREY, GREY_ALPHA, PALETTE, RGB, RGBA

DEPTHS = {GREY: (1, 2, 4, 8, 16), PALETTE: (1, 2, 4, 8)}
KINDS = [(kind, depth) for kind in CHANNELS for depth in DEPTHS.get(kind, (8, 16))]
GAMMA = (b"gAMA", struct.pack(">I", 100000))


def random_png(path, kind=RGB, depth=8, interlaced=False, keyed=False, extra=(), size=None):
    random = np.random.default_rng([kind, depth, interlaced, keyed])
    samples = random.integers(0, 2**depth, (*(size or random.integers(1, 24, 2)), CHANNELS[kind]))
    extra = list(extra)
    if kind == PALETTE:
        extra.append((b"PLTE", random.bytes(3 * 2**depth)))
    if keyed:
        key = samples[0, 0].astype(">u2").tobytes()
        extra.append((b"tRNS", random.bytes(2**depth - 1) if kind == PALETTE else key))
    path.write_bytes(png_format.encode(samples, depth, kind, interlaced, extra))
    return path


def profile(space):
    """An ICC header, no tags, and noise: enough for libpng's checks."""
    data = bytearray(132) + np.random.default_rng(1).bytes(892)
    struct.pack_into(">I4xB3x4s4s4s", data, 0, len(data), 2, b"mntr", space, b"XYZ ")
    struct.pack_into(">4s28xIII", data, 36, b"acsp", 0xF6D6, 0x10000, 0xD32D)
    return bytes(data)


@pytest.mark.parametrize("interlaced", [False, True])
@pytest.mark.parametrize(("kind", "depth"), KINDS)
def test_every_kind(tmp_path, kind, depth, interlaced):
    for keyed in (False,) if kind in (GREY_ALPHA, RGBA) else (False, True):
        path = random_png(tmp_path / "in.png", kind, depth, interlaced, keyed, [GAMMA])
        expected = png_format.decode(path.read_bytes())
        np.testing.assert_array_equal(decode(path), expected)
        np.testing.assert_array_equal(decode(path, 1), png_format.luma(expected))


@pytest.mark.parametrize("kind", [GREY, GREY_ALPHA, RGB, RGBA])
def test_output_keeps_the_kind_the_pixels_and_the_profile(tmp_path, kind):
    icc = profile(b"RGB " if kind & RGB else b"GRAY")
    source = random_png(tmp_path / "in.png", kind, extra=[(b"iCCP", b"p\0\0" + zlib.compress(icc))])
    written = convert(source, tmp_path / "out.png").read_bytes()
    chunks = png_format.split(written)
    assert chunks[b"IHDR"][9] == kind
    assert zlib.decompress(chunks[b"iCCP"].split(b"\0\0", 1)[1]) == icc
    np.testing.assert_array_equal(png_format.decode(written), decode(source))


def test_a_colour_profile_stays_off_a_grey_file(tmp_path):
    extra = [(b"iCCP", b"p\0\0" + zlib.compress(profile(b"RGB ")))]
    written = convert(random_png(tmp_path / "in.png", extra=extra), tmp_path / "out.png", 1)
    assert b"iCCP" not in png_format.split(written.read_bytes())


def test_a_flawed_profile_does_not_lose_the_picture(tmp_path):
    source = random_png(tmp_path / "in.png", extra=[(b"iCCP", b"p\0\0not deflate")])
    np.testing.assert_array_equal(decode(source), png_format.decode(source.read_bytes()))


PRIMARIES = struct.pack(">8I", 31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000)


@pytest.mark.parametrize(
    "extra",
    [[], [GAMMA], [GAMMA, (b"cHRM", PRIMARIES)], [(b"sRGB", b"\1")], [(b"cICP", b"\11\20\0\1")]],
)
def test_colour_chunks_are_carried_as_they_are(tmp_path, extra):
    written = convert(random_png(tmp_path / "in.png", extra=extra), tmp_path / "out.png")
    assert list(png_format.split(written.read_bytes()).items())[1:-2] == extra


def test_opaque_rgba_is_written_without_alpha(tmp_path):
    source = tmp_path / "in.png"
    source.write_bytes(png_format.encode(np.full((3, 5, 4), [1, 2, 3, 255]), 8, RGBA))
    assert png_format.split(convert(source, source).read_bytes())[b"IHDR"][9] == RGB


def test_a_pipe(tmp_path):
    data = random_png(tmp_path / "in.png").read_bytes()
    np.testing.assert_array_equal(decode("/dev/stdin", input=data), png_format.decode(data))


def test_a_flipped_bit(tmp_path):
    path = random_png(tmp_path / "in.png", size=(20, 20))
    data = bytearray(path.read_bytes())
    data[300] ^= 1
    path.write_bytes(data)
    assert "in.png is a damaged PNG" in refusal(path)


@pytest.mark.parametrize("size", [(16385, 16384), (2**31 - 1, 2**31 - 1), (1000001, 1)])
def test_a_header_past_the_limits(tmp_path, size):
    path = tmp_path / "in.png"
    path.write_bytes(png_format.join([png_format.header(*size), (b"IDAT", b""), (b"IEND", b"")]))
    assert "{}x{} is past the limit".format(*size) in refusal(path)


def test_a_failed_write_leaves_the_input_that_it_would_replace(tmp_path):
    path = random_png(tmp_path / "in.png", size=(90, 90))
    before = path.read_bytes()
    message = refusal(
        path, path, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999))
    )
    assert "in.png: File too large" in message
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]
