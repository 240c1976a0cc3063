"""Image files, made from known pixels. A picture is rows from the top, of (red, green, blue, alpha) or of indexes."""

import struct
import zlib

WIDTH, HEIGHT = 5, 3
# Each component is all or nothing, so that every depth holds it exactly.
PALETTE = [(255 * (index & 1), 255 * (index >> 1 & 1), 255 * (index >> 2), 255) for index in range(8)]
INDEXES = [[1, 1, 1, 2, 0], [3, 4, 5, 6, 7], [7, 0, 2, 2, 4]]
OPAQUE = [[PALETTE[index] for index in row] for row in INDEXES]
TRANSLUCENT = [[(*pixel[:3], 50 * x) for x, pixel in enumerate(row)] for row in OPAQUE]


def rgba(rows):
    return bytes(value for row in rows for pixel in row for value in pixel)


def bgra(pixel):
    return bytes((pixel[2], pixel[1], pixel[0], pixel[3]))


def bmp_rows(rows, pack_row):
    return b"".join(packed + bytes(-len(packed) % 4) for packed in map(pack_row, reversed(rows)))


def packed_indexes(row, bits):
    size = (len(row) * bits + 7) // 8
    return int("".join(f"{index:0{bits}b}" for index in row).ljust(8 * size, "0"), 2).to_bytes(size, "big")


def bmp(pixels, bits, compression=0, header_size=40, masks=(), gap=0, size=(WIDTH, HEIGHT)):
    palette = PALETTE[: 2**bits] if bits <= 8 else []
    if header_size == 12:
        header = struct.pack("<IHHHH", 12, *size, 1, bits) + b"".join(bgra(colour)[:3] for colour in palette)
    else:
        header = struct.pack("<IiiHHIIiiII", header_size, *size, 1, bits, compression, 0, 0, 0, len(palette), 0)
        header = (header + struct.pack(f"<{len(masks)}I", *masks)).ljust(header_size, b"\0")
        header += b"".join(bgra(colour)[:3] + b"\0" for colour in palette)
    offset = 14 + len(header) + gap
    return b"BM" + struct.pack("<III", offset + len(pixels), 0, offset) + header + b"\x55" * gap + pixels


def plain_bmp(rows=OPAQUE, **options):
    return bmp(bmp_rows(rows, lambda row: b"".join(bgra(pixel)[:3] for pixel in row)), 24, **options)


def masked_rows(rows, masks, bits):
    def pack_pixel(pixel):
        return sum(mask for value, mask in zip(pixel, masks) if value).to_bytes(bits // 8, "little")

    return bmp_rows(rows, lambda row: b"".join(map(pack_pixel, row)))


def rle(bits):
    """INDEXES, with each row as a literal run of three and two repeated runs of one."""

    def pack_row(row):
        literal = packed_indexes(row[:3], bits)
        repeats = b"".join(b"\1" + packed_indexes([index], bits) for index in row[3:])
        return b"\0\3" + literal + bytes(len(literal) % 2) + repeats + b"\0\0"

    return b"".join(map(pack_row, reversed(INDEXES))) + b"\0\1"


def png_chunk(name, body):
    return struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))


def png(rows, size=None):
    header = struct.pack(">IIBBBBB", *(size or (len(rows[0]), len(rows))), 8, 6, 0, 0, 0)
    data = zlib.compress(b"".join(b"\0" + rgba([row]) for row in rows))
    return b"\x89PNG\r\n\x1a\n" + png_chunk(b"IHDR", header) + png_chunk(b"IDAT", data) + png_chunk(b"IEND", b"")


def gif():
    """INDEXES. Clearing the table before each pixel keeps every code at four bits."""
    clear, end = 8, 9
    codes = bytes(clear | index << 4 for row in INDEXES for index in row) + bytes([end])
    return (
        b"GIF89a"
        + struct.pack("<HHBBB", WIDTH, HEIGHT, 0x82, 0, 0)
        + bytes(v for c in PALETTE for v in c[:3])
        + b","
        + struct.pack("<HHHHBBB", 0, 0, WIDTH, HEIGHT, 0, 3, len(codes))
        + codes
        + b"\0;"
    )


def tga(rows, from_right=False, from_top=False):
    header = struct.pack("<BBB5xHHHHBB", 0, 0, 2, 0, 0, WIDTH, HEIGHT, 32, 8 | from_right << 4 | from_top << 5)
    rows = rows if from_top else reversed(rows)
    return header + b"".join(bgra(pixel) for row in rows for pixel in (reversed(row) if from_right else row))


def indexed_tga(first_entry, index_size=1, has_runs=False):
    """INDEXES, with a palette that starts at `first_entry`, and an id before it."""
    kind, bits = 9 if has_runs else 1, 8 * index_size
    header = struct.pack("<BBBHHBHHHHBB", 2, 1, kind, first_entry, len(PALETTE), 24, 0, 0, WIDTH, HEIGHT, bits, 0x20)
    pixels = ((first_entry + index).to_bytes(index_size, "little") for row in INDEXES for index in row)
    palette = b"".join(bgra(colour)[:3] for colour in PALETTE)
    return header + b"id" + palette + b"".join(b"\x80" * has_runs + pixel for pixel in pixels)


def jpeg_segment(marker, body):
    return bytes((0xFF, marker)) + struct.pack(">H", len(body) + 2) + body


def jpeg_scan(greys, size_codes, end_of_block):
    bits = ""
    for previous, grey in zip([128] + greys, greys):
        change = grey - previous
        size = abs(change).bit_length()
        bits += f"{size_codes[size]}{change if change > 0 else change + 2 ** size - 1:0{size}b}{end_of_block}"
    bits += "1" * (-len(bits) % 8)
    return int(bits, 2).to_bytes(len(bits) // 8, "big").replace(b"\xff", b"\xff\0")


def jpeg(greys, has_tables=True, is_progressive=False):
    """A row of flat blocks of 8 x 8 pixels, which need only their DC terms. No grey may equal the one before it."""
    tables = jpeg_segment(0xC4, b"\0" + bytes((0, 0, 0, 12)) + bytes(12) + bytes(range(12)))
    tables += jpeg_segment(0xC4, b"\x10\1" + bytes(15) + b"\0")
    size_codes, end_of_block = [f"{size:04b}" for size in range(12)], "0"
    if not has_tables:
        # ITU-T T.81, tables K.3 and K.5.
        tables, size_codes, end_of_block = b"", "00 010 011 100 101 110 1110 11110 111110".split(), "1010"
    scans = jpeg_segment(0xDA, b"\1\1\0\0\x3f\0") + jpeg_scan(greys, size_codes, end_of_block)
    if is_progressive:
        scans = jpeg_segment(0xDA, b"\1\1\0\0\0\0") + jpeg_scan(greys, size_codes, "")
        scans += jpeg_segment(0xDA, b"\1\1\0\1\x3f\0") + bytes(len(greys) // 8 + 1)
    frame = jpeg_segment(0xC2 if is_progressive else 0xC0, struct.pack(">BHH", 8, 8, 8 * len(greys)) + b"\1\1\x11\0")
    return b"\xff\xd8" + jpeg_segment(0xDB, b"\0" + b"\x08" * 64) + frame + tables + scans + b"\xff\xd9"


def black_run_length_tga(width, height):
    """8-bit grey, in runs of 128 pixels."""
    header = struct.pack("<BBB5xHHHHBB", 0, 0, 11, 0, 0, width, height, 8, 0)
    return header + b"\xff\0" * (width * height // 128)
