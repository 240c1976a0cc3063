"""Reading and rewriting the attributes of a pack's files, to stand in for a later version of bmspack."""

import struct
import zlib
from pathlib import Path

AT_PACK_SIZE, AT_INDEX_OFFSET, AT_SUMMARY_SIZE, AT_HEAD_CRC = 28, 36, 52, 60
FILE_TYPES = range(0x10, 0x15)


def var(value):
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + var(value >> 7)


def split_var(data):
    """Returns the number that the data starts with, and the rest."""
    if data[0] < 0x80:
        return data[0], data[1:]
    high, rest = split_var(data[1:])
    return data[0] & 0x7F | high << 7, rest


def blob(data):
    return var(len(data)) + data


def split_blob(data):
    size, rest = split_var(data)
    return rest[:size], rest[size:]


def rewritten_entry(entry, change):
    if int.from_bytes(entry[:2], "little") not in FILE_TYPES:
        return entry
    name_end = entry.index(0, 3)
    attributes, blocks = split_blob(entry[name_end + 2 :])
    return entry[: name_end + 2] + blob(change(entry[3:name_end].decode(), attributes)) + blocks


def rewritten_pack(pack, change):
    """`change` takes a file's name and attributes, and returns its new attributes."""
    (index_offset,) = struct.unpack_from("<Q", pack, AT_INDEX_OFFSET)
    entry_count, rest = split_var(zlib.decompress(pack[index_offset + 12 :], -15))
    block_count, rest = split_var(rest)
    index = var(entry_count) + var(block_count)
    for _ in range(entry_count):
        entry, rest = split_blob(rest)
        index += blob(rewritten_entry(entry, change))
    if rest:
        index += struct.pack("<I", zlib.crc32(index))
    deflated = zlib.compress(index)[2:-4]
    chunk = b"CK" + struct.pack("<IHI", 12 + len(deflated), 3, 0) + deflated
    sizes = struct.pack("<QQII", index_offset + len(chunk), index_offset, len(index), zlib.crc32(chunk))
    head = pack[:AT_PACK_SIZE] + sizes + pack[AT_SUMMARY_SIZE:AT_HEAD_CRC]
    return head + struct.pack("<I", zlib.crc32(head)) + pack[AT_HEAD_CRC + 4 : index_offset] + chunk


def change_attributes(path, changes):
    """`changes` has a function from old attributes to new ones for some of the files' names."""
    pack = rewritten_pack(Path(path).read_bytes(), lambda name, old: changes.get(name, bytes)(old))
    Path(path).write_bytes(pack)


def attributes_in(path):
    """By name, without the file's number and its holder's, which depend on the other files."""
    found = {}

    def note(name, attributes):
        found[name] = split_var(split_var(attributes)[1])[1]
        return attributes

    rewritten_pack(Path(path).read_bytes(), note)
    return found


def restore_method(number):
    """For a file with a small number and a plain name, that is no chart."""

    def change(attributes):
        size, rest = split_var(attributes[3:])
        return attributes[:3] + var(size) + var(number) + rest[1:]

    return change


def sound_codec(codec, parameters):
    """For a sound of one block, with a small number and a plain name. `parameters` takes the old ones."""

    def change(attributes):
        rest = attributes[3:]
        for _ in ("size", "restore method", "media blocks", "sample rate", "channels"):
            rest = split_var(rest)[1]
        start, old_codec = attributes[: len(attributes) - len(rest) + 4], rest[4]
        rest, old = rest[6:], []
        while rest:
            value, rest = split_var(rest)
            old.append(value)
        new = parameters(old)
        return start + var(codec or old_codec) + var(len(new)) + b"".join(map(var, new))

    return change
