"""Archives as Windows tools write them, with the stored method. Each takes (name, data) pairs, or a dict of them.

A name that is bytes is in a legacy code page, and one that is text is marked as Unicode. `size` makes every entry claim
that size."""

import io
import struct
import subprocess
import tarfile
import zlib


def entries_of(files):
    for name, data in files.items() if isinstance(files, dict) else files:
        yield isinstance(name, str), name.encode() if isinstance(name, str) else name, data


def zip_archive(files, size=None, comment=b""):
    body, directory = [], []
    offset = 0
    for is_unicode, name, data in entries_of(files):
        common = struct.pack(
            "<HHHHHIIIHH",
            20,
            0x800 * is_unicode,
            0,
            0,
            0x21,
            zlib.crc32(data),
            len(data),
            size or len(data),
            len(name),
            0,
        )
        directory.append(b"PK\1\2\x14\0" + common + struct.pack("<HHHII", 0, 0, 0, 0x20, offset) + name)
        body.append(b"PK\3\4" + common + name + data)
        offset += len(body[-1])
    listing = b"".join(directory)
    end = b"PK\5\6" + struct.pack("<HHHHIIH", 0, 0, len(body), len(body), len(listing), offset, len(comment))
    return b"".join(body) + listing + end + comment


RAR4_PASSWORD, RAR4_SOLID = 0x04, 0x10
RAR4_END_SIZE = 7


def rar4_archive(files, size=None, flags=0):
    def block(kind, block_flags, body):
        header = struct.pack("<BHH", kind, block_flags, 7 + len(body)) + body
        return struct.pack("<H", zlib.crc32(header) & 0xFFFF) + header

    blocks = [b"Rar!\x1a\7\0", block(0x73, 0, bytes(6))]
    for is_unicode, name, data in entries_of(files):
        if is_unicode:
            name = b"?\0" + rar4_unicode(name.decode())
        fields = struct.pack(
            "<IIBIIBBHI", len(data), size or len(data), 2, zlib.crc32(data), 0x210000, 20, 0x30, len(name), 0x20
        )
        blocks += [block(0x74, 0x8000 | 0x200 * is_unicode | flags, fields + name), data]
    return b"".join(blocks) + block(0x7B, 0x4000, b"")


def rar4_unicode(name):
    """Each byte 0xAA says that the next four characters are given whole."""
    units = name.encode("utf-16-le")
    return b"\0" + b"".join(b"\xaa" + units[at : at + 8] for at in range(0, len(units), 8))


RAR5_END_SIZE = 8
RAR5_TIME_RECORD = b"\x0a\3\2" + bytes(8)
RAR5_PASSWORD_RECORD = b"\x24\1\0\0\x0f" + bytes(32)


def rar5_archive(files, size=None, extra=b"", copies=()):
    """Each of `copies` is the name of an entry with no data, and that of the file that it is a copy of."""

    def number(value):
        return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + number(value >> 7)

    def block(body):
        header = number(len(body)) + body
        return struct.pack("<I", zlib.crc32(header)) + header

    blocks = [b"Rar!\x1a\7\1\0", block(b"\1\0\0")]
    for _, name, data in entries_of(files):
        fields = (
            (b"\2\3" + number(len(extra)) if extra else b"\2\2")
            + number(len(data))
            + b"\4"
            + number(size or len(data))
            + b"\x20"
        )
        fields += struct.pack("<I", zlib.crc32(data)) + b"\0\0" + number(len(name)) + name
        blocks += [block(fields + extra), data]
    for name, original in copies:
        link = b"\5\5\0" + number(len(original)) + original.encode()
        fields = b"\2\3" + number(len(link) + 1) + b"\0\0" + number(len(files[original])) + b"\x20\0\0"
        blocks.append(block(fields + number(len(name)) + name.encode() + number(len(link)) + link))
    return b"".join(blocks) + block(b"\5\4\0")


def tar_archive(files, compression="", copies=(), **options):
    whole = io.BytesIO()
    with tarfile.open(fileobj=whole, mode=f"w:{compression}", format=tarfile.GNU_FORMAT, **options) as archive:
        for _, name, data in entries_of(files):
            entry = tarfile.TarInfo(name.decode(errors="surrogateescape"))
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
        for name, original in copies:
            entry = tarfile.TarInfo(name)
            entry.type, entry.linkname = tarfile.LNKTYPE, original
            archive.addfile(entry)
    return whole.getvalue()


def crc16(data):
    value = 0
    for byte in data:
        value ^= byte
        for _ in range(8):
            value = value >> 1 ^ 0xA001 * (value & 1)
    return value


def lzh_archive(files):
    """With headers of level 0, whose names have backslashes."""
    blocks = []
    for _, name, data in entries_of(files):
        header = b"-lh0-" + struct.pack("<IIIBBB", len(data), len(data), 0x21210000, 0x20, 0, len(name))
        header += name + struct.pack("<H", crc16(data))
        blocks += [bytes([len(header), sum(header) & 0xFF]), header, data]
    return b"".join(blocks) + b"\0"


def run_archiver(*words):
    subprocess.run(["env", "LC_ALL=C.UTF-8", *words], check=True, stdout=subprocess.DEVNULL)
