"""BMP as programs really write it. The files are laid out here, from the format's description."""

import struct

import numpy as np
import pytest
from converter import decode, refusal

WIDTH, HEIGHT = 13, 7
RANDOM = np.random.default_rng(4)
PALETTE = RANDOM.integers(0, 256, (256, 3))


def bmp(body, bits, header=40, coding=0, masks=(), colours=0, gap=0, size=(WIDTH, HEIGHT)):
    if header == 12:
        info = struct.pack("<IHHHH", 12, *size, 1, bits)
    else:
        info = struct.pack("<IiiHHIIiiII", header, *size, 1, bits, coding, 0, 0, 0, colours, 0)
    info = (info[:header] + struct.pack(f"<{len(masks)}I", *masks)).ljust(header, b"\0")
    for red, green, blue in PALETTE[:colours]:
        info += bytes([blue, green, red, 0][: 3 if header == 12 else 4])
    info += b"\xaa" * gap
    return b"BM" + struct.pack("<III", 0, 0, 14 + len(info)) + info + body


def packed(values, bits):
    if bits < 8:
        return np.packbits(values[:, None] >> np.arange(bits)[::-1] & 1).tobytes()
    return b"".join(int(value).to_bytes(bits // 8, "little") for value in values)


def rows(values, bits):
    lines = [packed(row, bits) for row in values[::-1]]
    return b"".join(line + b"\0" * (-len(line) % 4) for line in lines)


def values_below(limit):
    return RANDOM.integers(0, limit, (HEIGHT, WIDTH))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.bmp"


def read(path, data):
    path.write_bytes(data)
    return decode(path).astype(int)


@pytest.mark.parametrize("header", [12, 16, 40, 52, 56, 64, 108, 124, 200])
@pytest.mark.parametrize("bits", [1, 2, 4, 8])
def test_palettes_under_any_header(path, header, bits):
    indices = values_below(2**bits)
    pixels = read(path, bmp(rows(indices, bits), bits, header, colours=2**bits))
    assert (pixels[..., :3] == PALETTE[indices]).all()


@pytest.mark.parametrize(("header", "gap"), [(12, 0), (40, 0), (40, 6)])
def test_a_short_palette(path, header, gap):
    indices = values_below(20)
    pixels = read(path, bmp(rows(indices, 8), 8, header, colours=20, gap=gap))
    assert (pixels[..., :3] == PALETTE[indices]).all()


@pytest.mark.parametrize("offset", [0, 54])
def test_an_offset_that_forgets_the_palette(path, offset):
    indices = values_below(256)
    data = bytearray(bmp(rows(indices, 8), 8, colours=256))
    struct.pack_into("<I", data, 10, offset)
    assert (read(path, data)[..., :3] == PALETTE[indices]).all()


LAYOUTS = {
    "555": (16, 40, 0, (0x7C00, 0x3E0, 0x1F)),
    "565 after the header": (16, 40, 3, (0xF800, 0x7E0, 0x1F)),
    "565 in the header": (16, 52, 3, (0xF800, 0x7E0, 0x1F)),
    "4444": (16, 56, 3, (0xF00, 0xF0, 0xF, 0xF000)),
    "1555": (16, 124, 3, (0x7C00, 0x3E0, 0x1F, 0x8000)),
    "888": (24, 40, 0, (0xFF0000, 0xFF00, 0xFF)),
    "888 for OS/2": (24, 12, 0, (0xFF0000, 0xFF00, 0xFF)),
    "8888": (32, 40, 0, (0xFF0000, 0xFF00, 0xFF, 0xFF000000)),
    "888 and padding": (32, 108, 3, (0xFF000000, 0xFF0000, 0xFF00)),
    "alpha first": (32, 56, 3, (0xFF000000, 0xFF0000, 0xFF00, 0xFF)),
    "Windows CE": (32, 40, 6, (0xFF, 0xFF00, 0xFF0000, 0xFF000000)),
    "ten bits": (32, 124, 3, (0x3FF00000, 0xFFC00, 0x3FF, 0xC0000000)),
}


@pytest.mark.parametrize("extra", [{}, {"colours": 5}, {"gap": 6}])
@pytest.mark.parametrize("name", LAYOUTS)
def test_direct_colour_with_a_spare_palette_or_a_gap(path, name, extra):
    bits, header, coding, masks = LAYOUTS[name]
    values = values_below(2**bits)
    pixels = read(
        path, bmp(rows(values, bits), bits, header, coding, masks * (coding > 0), **extra)
    )
    expected = [(values & mask) / mask * 255 for mask in masks] + [np.full(values.shape, 255)]
    assert np.abs(pixels - np.stack(expected[:4], 2)).max() < 1


def random_runs(bits):
    """Returns codes of every kind, and the indices that they stand for."""
    indices, codes, x, y = np.zeros((HEIGHT + 3, WIDTH + 20), int), b"", 0, 0
    while y < HEIGHT:
        kind, count = RANDOM.integers(8), int(RANDOM.integers(3, 10))
        values = RANDOM.integers(0, 2**bits, count)
        if x >= WIDTH:
            codes, x, y = codes + b"\0\0", 0, y + 1
        elif kind == 0:
            right, up = int(RANDOM.integers(3)), int(RANDOM.integers(2))
            codes, x, y = codes + bytes([0, 2, right, up]), x + right, y + up
        else:
            if kind < 4:
                values = np.resize(values[: 8 // bits], count)
                codes += bytes([count]) + packed(values, bits)[:1]
            else:
                literal = packed(values, bits)
                codes += bytes([0, count]) + literal + b"\0" * (len(literal) % 2)
            indices[y, x : x + count] = values
            x += count
    return codes, indices[:HEIGHT, :WIDTH][::-1]


@pytest.mark.parametrize(("bits", "coding"), [(8, 1), (4, 2)])
def test_random_run_length_codes(path, bits, coding):
    for end in [b"\0\1", b""] * 10:
        codes, indices = random_runs(bits)
        data = bmp(codes + end, bits, coding=coding, colours=2**bits)
        assert (read(path, data)[..., :3] == PALETTE[indices]).all()
    path.write_bytes(data[: -len(codes) // 2])
    assert "is truncated" in refusal(path)


def test_runs_that_end_early_leave_the_first_colour(path):
    pixels = read(path, bmp(b"\2\1\0\1", 8, coding=1, colours=2, size=(3, 2)))
    assert (pixels[..., :3] == PALETTE[np.array([[0, 0, 0], [1, 1, 0]])]).all()


def test_the_last_row_may_lack_its_padding_but_no_pixel(path):
    data = bmp(rows(values_below(2**24), 24), 24)
    assert (read(path, data[:-1]) == read(path, data)).all()
    path.write_bytes(data[:-2])
    assert "is truncated" in refusal(path)


def test_damaged_headers_and_codes_give_pixels_or_a_message(path):
    whole = [bmp(random_runs(4)[0], 4, coding=2, colours=16)]
    whole += [bmp(rows(values_below(2**16), 16), 16, 56, 3, LAYOUTS["4444"][3])]
    for data in map(bytearray, whole * 30):
        data[RANDOM.choice([*range(10, 20), 22, *range(26, 130)])] = RANDOM.integers(256)
        try:
            read(path, data)
        except AssertionError:
            assert str(path) in refusal(path)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"BMW service history, 2019 to 2024", "is not a BMP"),
        (bmp(b"", 0, coding=5), "a PNG inside a BMP"),
        (bmp(b"", 24, 64, coding=4), "24 bits a pixel and compression 4"),
        (bmp(b"", 64), "64 bits a pixel"),
        (bmp(b"", 16, coding=3, masks=(0, 0, 0)), "masks are empty"),
        (bmp(b"", 24, size=(0, 3)), "is empty"),
    ],
    ids=range(6),
)
def test_refusals(path, data, words):
    path.write_bytes(data)
    assert words in refusal(path)
