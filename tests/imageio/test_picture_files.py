"""JPEG and BMP against Pillow, and what all three formats share."""

import io
import resource
import struct

import numpy as np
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
    assert_near(decode(path), Image.open(path), 4)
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
    for size in (4, 17, 30, 200, len(data) // 2, len(data) - 2, len(data) - 1):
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
    [(b"\xff\xc4", 20, 255, "bad Huffman table"), (b"\xff\xc0", 14, 0x31, "bad sampling factors")],
)
def test_jpeg_tables_that_stb_would_trust(path, marker, offset, value, words):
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
    rle = bytearray(encoded(noise("L"), "BMP"))
    rle[30] = 1
    for data, words in [
        (b"", "is empty"),
        (encoded(noise("P"), "GIF"), "is not a PNG, JPEG or BMP picture"),
        (b"BMW service history, 2019 to 2024", "is not a Windows BMP"),
        (rle, "is a compressed BMP"),
        (encoded(smooth(), "JPEG").replace(b"\xff\xc0", b"\xff\xc9", 1), "arithmetic-coded"),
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
