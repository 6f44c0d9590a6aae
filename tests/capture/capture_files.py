"""Reads and writes captures from the format's description alone, and runs the two commands."""

import struct
import zlib
from pathlib import Path

import numpy as np
from programs import BUILD, SOURCE, run, run_json

FIXTURE = Path(__file__).with_name("version1.capture")
PROTO = SOURCE / "tools/capture/proto"
SUBJECT = BUILD / "tests/capture_subject"
WORDS = np.arange(37, dtype=np.uint32)
HEADER = b"\x0a\x0emalicl capture\x10\x01"
LAUNCH, CHUNK, OUTCOME, CHECKSUM = 3, 4, 5, 6


def capture(path, kernel, *scenario, index=0, program=SUBJECT, **options):
    arguments = ["--kernel", kernel, "--index", index, "-o", path, "--", program, *scenario]
    return run("tools/malicl", "capture", *arguments, **options)


def replay(path, *arguments, **options):
    return run_json("tools/malicl", "replay", path, "--repeat", 1, *arguments, **options)


def replay_error(path, *arguments, status=1, **options):
    return run("tools/malicl", "replay", path, *arguments, status=status, **options).stderr


def describe(path):
    return run_json("tools/malicl", "replay", path, "--describe")


def stepped(*amounts):
    """The subject's main buffer after step_up has run with each amount."""
    words = WORDS
    for amount in amounts:
        words = words * 3 + amount
    return words.tolist()


def printed(result):
    return [int(word) for word in result.stdout.split()]


def read_varint(data, at):
    value = shift = 0
    while True:
        value |= (data[at] & 0x7F) << shift
        at, shift = at + 1, shift + 7
        if data[at - 1] < 0x80:
            return value, at


def fields(data):
    """Yields the number, the value and the whole bytes of each field of a message."""
    at = 0
    while at < len(data):
        start = at
        tag, at = read_varint(data, at)
        if tag & 7 == 5:
            value, at = struct.unpack_from("<I", data, at)[0], at + 4
        else:
            value, at = read_varint(data, at)
        if tag & 7 == 2:
            value, at = data[at : at + value], at + value
        yield tag >> 3, value, data[start:at]


def pieces(path):
    """The top-level fields after the header, as (number, value, bytes), with checksums verified."""
    data = Path(path).read_bytes()
    assert data.startswith(HEADER)
    found = list(fields(data[len(HEADER) :]))
    assert [row[:2] for row in found[1::2]] == [(CHECKSUM, zlib.crc32(r[2])) for r in found[::2]]
    return found[::2]


def seal(*raw_fields):
    """A file of these top-level fields."""
    return HEADER + b"".join(
        raw + b"\x35" + struct.pack("<I", zlib.crc32(raw)) for raw in raw_fields
    )


def contents(path):
    """The blocks before the launch and after it, as two dictionaries of bytes."""
    stages = [{}]
    for number, value, _ in pieces(path):
        if number == OUTCOME:
            stages.append({})
        elif number == CHUNK:
            chunk = {field: item for field, item, _ in fields(value)}
            block = stages[-1].setdefault(chunk.get(1, 0), bytearray())
            assert chunk.get(2, 0) == len(block)
            block += chunk[3]
    return stages


def words(path, block=0):
    """One block as 32-bit words, before and after."""
    return [np.frombuffer(stage[block], np.uint32).tolist() for stage in contents(path)]
