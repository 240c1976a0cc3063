"""Sound files, made from a known signal. Samples are interleaved floats from -1 to 1."""

import array
import ctypes
import ctypes.util
import math
import struct
import tempfile
import zlib

RATE = 44100
# libsndfile's formats.
FLAC, FLAC_24, VORBIS, MP3, AIFF = 0x170002, 0x170003, 0x200060, 0x230082, 0x020002
A_LAW, MU_LAW, IMA_ADPCM, MS_ADPCM = 0x010011, 0x010010, 0x010012, 0x010013
ID3V2 = b"ID3\3\0\0\0\0\0\x14" + b"TIT2\0\0\0\5\0\0\0Kick" + bytes(5)
ID3V1 = b"TAG" + b"Kick".ljust(125, b"\0")


def tone(frames=3000, channels=1, level=0.5, pitch=440):
    """A rising tone, so that a shift in time shows. Each channel has its own pitch."""
    return [
        level * math.sin(2 * math.pi * (pitch + 170 * channel + frame / 400) * frame / RATE)
        for frame in range(frames)
        for channel in range(channels)
    ]


def from_s16(data):
    return [sample / 32768 for sample in array.array("h", data)]


def integers(samples, bits):
    if bits == 8:
        return bytes(round(sample * 128) + 128 for sample in samples)
    return b"".join(round(sample * 2 ** (bits - 1)).to_bytes(bits // 8, "little", signed=True) for sample in samples)


def chunk(name, body, size=None, pad=True):
    return name + struct.pack("<I", len(body) if size is None else size) + body + bytes(pad and len(body) % 2)


def format_chunk(tag=1, channels=1, bits=16, rate=RATE, extra=b""):
    block = channels * bits // 8
    return chunk(b"fmt ", struct.pack("<HHIIHH", tag, channels, rate, rate * block, block, bits) + extra)


def extensible(tag, channels, bits):
    guid = struct.pack("<I", tag) + bytes.fromhex("00001000800000aa00389b71")
    return format_chunk(0xFFFE, channels, bits, extra=struct.pack("<HHI", 22, bits, 0) + guid)


def riff(*chunks, size=None):
    return chunk(b"RIFF", b"WAVE" + b"".join(chunks), size, pad=False)


def wav(samples, channels=1, bits=16, rate=RATE):
    return riff(format_chunk(1, channels, bits, rate), chunk(b"data", integers(samples, bits)))


def beep(pitch=440):
    return wav(tone(200, pitch=pitch))


def encode(samples, sound_format, channels=1, rate=RATE):
    library = ctypes.CDLL(ctypes.util.find_library("sndfile") or "libsndfile.so.1")
    library.sf_open.restype = ctypes.c_void_p
    info = ctypes.create_string_buffer(struct.pack("qiiiii", 0, rate, channels, sound_format, 0, 0), 32)
    with tempfile.NamedTemporaryFile() as file:
        write_mode = 0x20
        sound = ctypes.c_void_p(library.sf_open(file.name.encode(), write_mode, info))
        assert sound, f"libsndfile cannot write the format {sound_format:#x}"
        library.sf_write_float(sound, array.array("f", samples).tobytes(), ctypes.c_int64(len(samples)))
        library.sf_close(sound)
        return file.read()


def decode(data):
    """libsndfile's 16-bit samples."""
    library = ctypes.CDLL(ctypes.util.find_library("sndfile") or "libsndfile.so.1")
    library.sf_open.restype = ctypes.c_void_p
    with tempfile.NamedTemporaryFile() as file:
        file.write(data)
        file.flush()
        read_mode = 0x10
        sound = ctypes.c_void_p(library.sf_open(file.name.encode(), read_mode, ctypes.create_string_buffer(32)))
        samples = ctypes.create_string_buffer(16 * len(data))
        count = library.sf_read_short(sound, samples, ctypes.c_int64(8 * len(data)))
        library.sf_close(sound)
        return samples.raw[: 2 * count]


def ogg_pages(data):
    pages = []
    while data:
        size = 27 + data[26] + sum(data[27 : 27 + data[26]])
        pages.append(data[:size])
        data = data[size:]
    return pages


def granule(page):
    return struct.unpack_from("<q", page, 6)[0]


def with_granule(page, position):
    page = page[:6] + struct.pack("<q", position) + page[14:22] + bytes(4) + page[26:]
    # Ogg's checksum is zlib's with the bits in the other order, and no inversions.
    mirror = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))
    checksum = zlib.crc32(page.translate(mirror), 0xFFFFFFFF) ^ 0xFFFFFFFF
    return page[:22] + checksum.to_bytes(4, "big").translate(mirror) + page[26:]


def with_flags(page, flags):
    return with_granule(page[:5] + bytes([flags]) + page[6:], granule(page))


def ogg_page(serial, sequence, flags, packet):
    """Holds one packet of under 255 bytes."""
    return with_granule(
        b"OggS" + struct.pack("<BBqIIIBB", 0, flags, 0, serial, sequence, 0, 1, len(packet)) + packet, 0
    )


def mp3_frames(data):
    """Of MPEG-1 layer III at RATE."""
    kilobits = (0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320)
    frames = []
    while data[:1] == b"\xff":
        size = 144000 * kilobits[data[2] >> 4] // RATE + (data[2] >> 1 & 1)
        frames.append(data[:size])
        data = data[size:]
    return frames
