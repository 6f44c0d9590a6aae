"""JPEG and BMP against Pillow, and what all three formats share."""

import io
import re
import resource
import struct

import numpy as np
import png_format
import pytest
from converter import convert, decode, refusal

pytest.importorskip("PIL", reason="install python3-pil")
from PIL import Image, ImageOps

FORMATS = {"png": "PNG", "jpg": "JPEG", "bmp": "BMP"}


def noise(mode, size=(37, 23)):
    data = np.random.default_rng(5).integers(0, 256, (size[1], size[0], 4), np.uint8)
    return Image.fromarray(data).convert(mode) if mode != "P" else noise("RGB", size).quantize(99)


def smooth(mode="RGB", size=(83, 71)):
    return noise("RGB", (4, 3)).resize(size, Image.BICUBIC).convert(mode)


def encoded(picture, kind, **options):
    stream = io.BytesIO()
    picture.save(stream, kind, **options)
    return stream.getvalue()


def assert_near(got, picture, levels):
    expected = np.asarray(picture.convert("RGBA" if got.ndim == 3 else "L"), int)
    assert got.shape == expected.shape
    assert np.abs(got - expected).max() <= levels


@pytest.fixture
def path(tmp_path):
    """Formats are told by content, so this name is no help."""
    return tmp_path / "a pictüre.gif"


@pytest.mark.parametrize(
    ("mode", "options"),
    [
        ("RGB", {}),
        ("RGB", {"subsampling": 0}),
        ("RGB", {"subsampling": 1}),
        ("RGB", {"progressive": True}),
        ("L", {}),
        ("CMYK", {}),
    ],
)
def test_jpeg_kinds(path, mode, options):
    path.write_bytes(encoded(smooth(mode), "JPEG", **options))
    assert_near(decode(path), Image.open(path), 1)
    assert_near(decode(path, 1), Image.open(path).convert("RGB"), 4)


@pytest.mark.parametrize("mode", ["RGB", "L"])
def test_a_webcams_frame_has_no_huffman_tables(path, mode):
    """Motion JPEG leaves out the standard tables, which are the ones that Pillow writes."""
    data = whole = encoded(smooth(mode), "JPEG", subsampling=1)
    while (at := data.find(b"\xff\xc4")) >= 0:
        data = data[:at] + data[at + 2 + int.from_bytes(data[at + 2 : at + 4], "big") :]
    path.write_bytes(data)
    assert_near(decode(path), Image.open(io.BytesIO(whole)), 4)


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("orientation", range(10))
def test_a_phones_jpeg_comes_out_upright(path, orientation, order):
    """With a thumbnail in its Exif segment and a video after its end, as phones write them."""
    exif = b"Exif\0\0" + (b"II" if order == "<" else b"MM")
    exif += struct.pack(order + "HIHHHIHHI", 42, 8, 1, 0x112, 3, 1, orientation, 0, 0)
    exif += encoded(smooth(size=(8, 8)), "JPEG")
    path.write_bytes(encoded(smooth(), "JPEG", exif=exif) + b"ftypmp4\xff\xc0\0\x11" * 9)
    assert_near(decode(path), ImageOps.exif_transpose(Image.open(path)), 4)


@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
def test_an_orientation_that_is_stored_in_32_bits(path, kind):
    exif = b"Exif\0\0MM" + struct.pack(">HIHHHIII", 42, 8, 1, 0x112, 4, 1, 6, 0)
    path.write_bytes(encoded(smooth(), kind, exif=exif))
    assert_near(decode(path), Image.open(path).transpose(Image.ROTATE_270), 4)


@pytest.mark.parametrize("place", ["before", "after", "named"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_png_comes_out_upright(path, orientation, place):
    """The chunk may come before or after the pixels, and may keep the name that a JPEG gave it."""
    picture = noise("RGB", (45, 37))
    picture.getexif()[0x112] = orientation
    exif = picture.getexif().tobytes()[0 if place == "named" else 6 :]
    chunks = list(png_format.split(encoded(noise("RGB", (45, 37)), "PNG")).items())
    chunks.insert(-1 if place == "after" else 1, (b"eXIf", exif))
    path.write_bytes(png_format.join(chunks))
    picture.info["exif"] = picture.getexif().tobytes()
    upright = ImageOps.exif_transpose(picture)
    assert (upright.size == picture.size) == (orientation < 5)
    assert_near(decode(path), upright, 0)
    assert_near(decode(path, 1), upright, 0)


def with_restarts(block):
    """A grey JPEG of three equal blocks, with a restart marker between each two."""
    head, scan = encoded(block, "JPEG")[:-2].split(b"\xff\xda")
    head = bytearray(head + b"\xff\xdd\0\4\0\1\xff\xda" + scan[:8])
    struct.pack_into(">H", head, head.index(b"\xff\xc0") + 7, 24)
    return bytes(head) + b"".join(scan[8:] + bytes([255, code]) for code in (0xD0, 0xD1, 0xD9))


@pytest.mark.parametrize(
    "marker", [b"\xff\xe0", b"\xff\xc0", b"\xff\xda", b"\xff\xd1", b"\xff\xd9"]
)
@pytest.mark.parametrize("filler", [b"\0\0\0", b"\xff\xff", b"\x12\xff\0\x34" * 5])
def test_filler_before_a_marker(path, marker, filler):
    block = noise("L", (8, 8))
    path.write_bytes(with_restarts(block).replace(marker, filler + marker))
    expected = np.asarray(Image.open(io.BytesIO(encoded(block, "JPEG"))))
    assert (decode(path, 1) == np.tile(expected, 3)).all()


@pytest.mark.parametrize("progressive", [False, True])
@pytest.mark.parametrize("end", [b"", b"\xff", b"\0" * 99])
def test_a_jpeg_without_its_end_marker(path, progressive, end):
    data = encoded(noise("RGB"), "JPEG", progressive=progressive)
    path.write_bytes(data[:-2] + end)
    assert_near(decode(path), Image.open(io.BytesIO(data)), 1)


def test_a_jpeg_that_lacks_pixels_is_refused_wherever_it_ends(path):
    progressive = encoded(noise("RGB"), "JPEG", progressive=True)
    restarting = with_restarts(noise("L", (8, 8)))
    for data in (progressive, restarting):
        for marker in re.finditer(b"\xff[\xc4\xda\xd0\xd1]", data):
            path.write_bytes(data[: marker.start()])
            assert "is truncated" in refusal(path)
    baseline = encoded(noise("RGB"), "JPEG")
    for data in (baseline[:-200], restarting[: restarting.index(b"\xff\xd1")]):
        path.write_bytes(data + b"\xff\xd9")
        assert "is a damaged JPEG" in refusal(path)


def test_a_jpeg_of_endless_scans(path):
    data = encoded(smooth(), "JPEG", progressive=True)
    first = data.index(b"\xff\xda")
    scan = data[first : data.index(b"\xff\xc4", first)]
    path.write_bytes(data[:first] + scan * 500 + data[first:])
    assert "limit of 500 scans" in refusal(path)


@pytest.mark.parametrize("mode", ["1", "L", "P", "RGB", "RGBA"])
def test_bmp_kinds(path, mode):
    path.write_bytes(encoded(noise(mode), "BMP"))
    assert_near(decode(path), noise(mode), 0)
    assert_near(decode(path, 1), noise(mode).convert("RGB"), 0)


def test_a_top_down_bmp(path):
    data = bytearray(encoded(noise("RGB"), "BMP"))
    struct.pack_into("<i", data, 22, -23)
    path.write_bytes(data)
    assert_near(decode(path), ImageOps.flip(noise("RGB")), 0)


def test_a_bmp_whose_fourth_bytes_are_zero_is_opaque(path):
    picture = noise("RGBA")
    picture.putalpha(0)
    path.write_bytes(encoded(picture, "BMP"))
    assert_near(decode(path), picture.convert("RGB"), 0)


@pytest.mark.parametrize("channels", [1, 4])
@pytest.mark.parametrize("name", ["a.png", "a.PNG", "a.jpg", "a.b.JPeG", "a.bmp", "a.Bmp"])
def test_writing_by_extension(path, name, channels):
    smooth().save(path, "PNG")
    written = Image.open(convert(path, path.with_name(name), channels))
    assert written.format == FORMATS.get(name[-3:].lower(), "JPEG")
    assert "A" not in written.mode
    expected = smooth("RGB" if channels == 4 else "L")
    assert_near(np.asarray(written.convert("RGBA")), expected, 8 * (written.format == "JPEG"))


def test_alpha_survives_in_a_bmp_and_is_laid_over_white_in_a_jpeg(path):
    picture = smooth("RGBA")
    picture.putalpha(ImageOps.mirror(smooth("L")))
    picture.save(path, "PNG")
    assert_near(decode(convert(path, path.with_suffix(".bmp"))), picture, 0)
    flat = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture)
    written = Image.open(convert(path, path.with_suffix(".jpg")))
    assert_near(np.asarray(written.convert("RGBA")), flat, 8)


@pytest.mark.parametrize("suffix", [".jpg", ".png"])
def test_a_jpegs_profile_is_carried(path, suffix):
    from test_png_files import profile

    icc = profile(b"RGB ") * 70  # more than one segment holds
    icc = struct.pack(">I", len(icc)) + icc[4:]
    path.write_bytes(encoded(smooth(), "JPEG", icc_profile=icc))
    assert Image.open(convert(path, path.with_suffix(suffix))).info["icc_profile"] == icc


@pytest.mark.parametrize("kind", FORMATS.values())
def test_a_cut_file(path, kind):
    data = encoded(noise("RGB", (36, 23)), kind)
    for size in (4, 17, 30, 200, len(data) // 2, len(data) - 6, len(data) - 3):
        path.write_bytes(data[:size])
        assert f"{path} is truncated" in refusal(path)


@pytest.mark.parametrize("kind", FORMATS.values())
def test_random_damage_gives_pixels_or_a_message(path, kind):
    random = np.random.default_rng(9)
    for _ in range(25):
        data = bytearray(encoded(noise("RGB", (9, 7)), kind))
        data[random.integers(len(data))] = random.integers(256)
        path.write_bytes(data)
        try:
            decode(path)
        except AssertionError:
            assert str(path) in refusal(path)


@pytest.mark.parametrize(
    ("marker", "offset", "value", "words"),
    [(b"\xff\xc4", 20, 255, "Huffman table"), (b"\xff\xc0", 14, 0x31, "sampling")],
)
def test_damaged_jpeg_tables(path, marker, offset, value, words):
    data = bytearray(encoded(noise("RGB"), "JPEG"))
    data[data.index(marker) + offset] = value
    path.write_bytes(data)
    assert words in refusal(path)


def test_headers_past_the_limit(path):
    bmp = bytearray(encoded(noise("RGB"), "BMP"))
    struct.pack_into("<ii", bmp, 18, 60000, -50000)
    jpeg = bytearray(encoded(noise("RGB"), "JPEG"))
    struct.pack_into(">HH", jpeg, jpeg.index(b"\xff\xc0") + 5, 50000, 60000)
    for data in (bmp, jpeg):
        path.write_bytes(data)
        assert "60000x50000 is past the limit of 268435456 pixels" in refusal(path)


def test_foreign_files(path):
    for data, words in [
        (b"", "is empty"),
        (encoded(noise("P"), "GIF"), "is not a PNG, JPEG or BMP picture"),
        (encoded(smooth(), "JPEG").replace(b"\xff\xc0", b"\xff\xc3", 1), "lossless"),
    ]:
        path.write_bytes(data)
        assert words in refusal(path)
    assert "No such file" in refusal(path.with_name("missing.png"))
    assert "Is a directory" in refusal(path.parent)


def test_a_huge_foreign_file_is_refused_unread(path):
    with path.open("wb") as stream:
        stream.truncate(2**33)
    assert "is not a PNG, JPEG or BMP picture" in refusal(path)


@pytest.mark.parametrize("suffix", FORMATS)
def test_failed_writes(path, suffix):
    noise("RGB", (99, 99)).save(path, "PNG")
    target = path.with_name("out." + suffix)
    target.write_bytes(b"precious")
    message = refusal(
        path, target, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999))
    )
    assert "File too large" in message
    assert target.read_bytes() == b"precious"
    assert set(path.parent.iterdir()) == {path, target}

    target.unlink()
    target.symlink_to("/dev/full")
    assert "No space left on device" in refusal(path, target)
