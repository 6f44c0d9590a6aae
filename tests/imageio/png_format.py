"""PNG from its specification, with no libpng in it: the tests' reference."""

import struct
import zlib

import numpy as np

GREY, RGB, PALETTE, GREY_ALPHA, RGBA = 0, 2, 3, 4, 6
CHANNELS = {GREY: 1, RGB: 3, PALETTE: 1, GREY_ALPHA: 2, RGBA: 4}
# Adam7's passes: first row, first column, and the steps between rows and columns.
ADAM7 = [(0, 0, 8, 8), (0, 4, 8, 8), (4, 0, 8, 4), (0, 2, 4, 4), (2, 0, 4, 2), (0, 1, 2, 2)]
ADAM7 += [(1, 0, 2, 1)]


def join(chunks):
    data = b"\x89PNG\r\n\x1a\n"
    for name, body in chunks:
        data += struct.pack(">I", len(body)) + name + body
        data += struct.pack(">I", zlib.crc32(name + body))
    return data


def split(data):
    """The chunks by name. Those of one name, as IDATs are, are run together."""
    chunks, at = {}, 8
    while at < len(data):
        size, name = struct.unpack_from(">I4s", data, at)
        chunks[name] = chunks.get(name, b"") + data[at + 8 : at + 8 + size]
        at += 12 + size
    return chunks


def header(width, height, depth=8, kind=RGB, interlaced=False):
    return b"IHDR", struct.pack(">IIBBBBB", width, height, depth, kind, 0, 0, interlaced)


def passes(samples, interlaced):
    views = [samples[y::dy, x::dx] for y, x, dy, dx in ADAM7] if interlaced else [samples]
    return [view for view in views if view.size]


def encode(samples, depth, kind, interlaced=False, extra=()):
    """`samples` is rows by columns by channels, and `extra` the chunks before the pixels."""
    stream = b""
    for view in passes(samples, interlaced):
        for row in view:
            bits = row.reshape(-1, 1) >> np.arange(depth)[::-1] & 1
            stream += b"\0" + np.packbits(bits.astype(np.uint8)).tobytes()
    first = header(samples.shape[1], samples.shape[0], depth, kind, interlaced)
    return join([first, *extra, (b"IDAT", zlib.compress(stream)), (b"IEND", b"")])


def unfilter(method, row, above, step):
    for i in range(len(row) if method else 0):
        a, b, c = (row[i - step], above[i], above[i - step]) if i >= step else (0, above[i], 0)
        paeth = min((a, b, c), key=lambda v, guess=a + b - c: abs(guess - v))
        row[i] = (row[i] + (0, a, b, (a + b) // 2, paeth)[method]) & 255
    return row


def decode(data):
    """RGBA, with samples scaled to 8 bits and rounded."""
    chunks = split(data)
    width, height, depth, kind, _, _, interlaced = struct.unpack(">IIBBBBB", chunks[b"IHDR"])
    stream, at = zlib.decompress(chunks[b"IDAT"]), 0
    samples = np.zeros((height, width, CHANNELS[kind]), np.int64)
    for view in passes(samples, interlaced):
        row_bits = view[0].size * depth
        line = bytearray((row_bits + 7) // 8)
        for row in view:
            filtered = bytearray(stream[at + 1 : at + 1 + len(line)])
            line = unfilter(stream[at], filtered, line, max(1, CHANNELS[kind] * depth // 8))
            at += 1 + len(line)
            bits = np.unpackbits(np.frombuffer(line, np.uint8))[:row_bits]
            row[:] = bits.reshape(*row.shape, depth) @ (1 << np.arange(depth)[::-1])

    transparent = chunks.get(b"tRNS", b"")
    if kind == PALETTE:
        colours = np.frombuffer(chunks[b"PLTE"], np.uint8).reshape(-1, 3)
        alphas = np.frombuffer(transparent.ljust(len(colours), b"\xff"), np.uint8)
        return np.column_stack([colours, alphas])[samples[..., 0]]
    scaled = np.rint(samples * 255 / (2**depth - 1))
    pixels = np.full((height, width, 4), 255, np.uint8)
    pixels[..., :3] = scaled[..., :3] if kind & RGB else scaled[..., :1]
    if kind in (GREY_ALPHA, RGBA):
        pixels[..., 3] = scaled[..., -1]
    elif transparent:
        pixels[(samples == np.frombuffer(transparent, ">u2")).all(axis=2), 3] = 0
    return pixels


def luma(pixels):
    return (pixels[..., :3].astype(np.int64) @ [19595, 38470, 7471] + 32768) >> 16
