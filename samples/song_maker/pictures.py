"""The background animation and the cover, as palette BMP files."""

import math
import struct
from functools import partial
from typing import Callable, Sequence

FRAME_SIZE = 256
BASE_FRAMES = tuple(f"base_{index}.bmp" for index in range(4))
LAYER_FRAMES = tuple(f"layer_{index}.bmp" for index in range(5))
MISS_IMAGE = "miss.bmp"
STAGE_IMAGE = "stage.bmp"

SKY = (0x0B0630, 0x1A0A48, 0x32105E, 0x521672, 0x7A1E7E, 0xA62A80)
SUN = (0xFFE66B, 0xFFC95C, 0xFFA552, 0xFF7F57, 0xFF5A6E)
GROUND, GRID, HILL, WHITE, BLACK = 0x10062A, 0x2DE2E6, 0x1D0F45, 0xFFFFFF, 0x000000
SUNSET_PALETTE = (*SKY, *SUN, GROUND, GRID, HILL, WHITE)

LETTERS = {
    "B": "####. #...# ####. #...# ####.",
    "E": "##### #.... ####. #.... #####",
    "I": "##### ..#.. ..#.. ..#.. #####",
    "L": "#.... #.... #.... #.... #####",
    "M": "#...# ##.## #.#.# #...# #...#",
    "S": ".#### #.... .###. ....# ####.",
    "T": "##### ..#.. ..#.. ..#.. ..#..",
    "V": "#...# #...# #...# .#.#. ..#..",
    "W": "#...# #...# #.#.# ##.## #...#",
    "Y": "#...# .#.#. ..#.. ..#.. ..#..",
    " ": "..... ..... ..... ..... .....",
}

# The colour at a pixel, with x measured from the picture's middle and y from its top.
Painter = Callable[[int, int], int]


def in_text(text: str, top: int, scale: int, x: int, y: int) -> bool:
    letter, column = divmod((x + (6 * len(text) - 1) * scale // 2) // scale, 6)
    row = (y - top) // scale
    return 0 <= letter < len(text) and column < 5 and 0 <= row < 5 and LETTERS[text[letter]].split()[row][column] == "#"


def sunset(phase: float, x: int, y: int) -> int:
    """A grid that rolls towards the viewer by one line as `phase` goes from 0 to 1."""
    horizon, sun_y, sun_radius = 160, 118, 58
    if y >= horizon:
        below = y - horizon + 12
        crosses_row = math.floor(420 / below + phase) != math.floor(420 / (below + 1) + phase)
        spacing = 0.55 * below
        crosses_column = abs(x - spacing * round(x / spacing)) < 0.5 + 0.5 * abs(x) / below
        return GRID if crosses_row or crosses_column else GROUND
    if horizon - y < abs(x) * 0.22 - 8 + 7 * math.sin(x / 11) + 3 * math.sin(x / 4.3):
        return HILL
    in_stripe = y > sun_y - 10 and (y - 12 * phase) % 12 < (y - sun_y + 18) / 12
    if math.hypot(x, y - sun_y) < sun_radius and not in_stripe:
        return SUN[(y - sun_y + sun_radius) * len(SUN) // (horizon - sun_y + sun_radius)]
    dither = 6 * ((x + y) % 2)
    return SKY[min(len(SKY) - 1, (y + dither) * len(SKY) // horizon)]


def cover(x: int, y: int) -> int:
    return WHITE if in_text("TWELVE BYTES", 22, 4, x, y) else sunset(0, x, y)


def burst(frame: int, x: int, y: int) -> int:
    """Twelve squares that fly outwards and shrink to nothing, on the black that a layer leaves transparent."""
    radius, half_side = 68 + 15 * frame, 8 - 2 * frame
    angle = round(math.atan2(y - 118, x) * 12 / math.tau) * math.tau / 12
    distance = max(abs(x - round(radius * math.cos(angle))), abs(y - 118 - round(radius * math.sin(angle))))
    return WHITE if distance < half_side else BLACK


def miss(x: int, y: int) -> int:
    return SUN[-1] if in_text("MISS", 108, 8, x, y) else GROUND


def bmp_file(width: int, height: int, palette: Sequence[int], paint: Painter) -> bytes:
    """`width` is a multiple of 32, so that rows need no padding."""
    bits = 1 if len(palette) <= 2 else 4
    pixels = bytearray()
    for y in reversed(range(height)):
        row = 0
        for x in range(-width // 2, width // 2):
            row = row << bits | palette.index(paint(x, y))
        pixels += row.to_bytes(width * bits // 8, "big")
    colours = struct.pack(f"<{len(palette)}I", *palette).ljust(4 << bits, b"\0")
    info = struct.pack("<IiiHHIIiiII", 40, width, height, 1, bits, 0, len(pixels), 2835, 2835, 0, 0)
    offset = 14 + len(info) + len(colours)
    return struct.pack("<2sIII", b"BM", offset + len(pixels), 0, offset) + info + colours + pixels


def bmp_files() -> dict[str, bytes]:
    frame_file = partial(bmp_file, FRAME_SIZE, FRAME_SIZE)
    files = {
        STAGE_IMAGE: bmp_file(320, 240, SUNSET_PALETTE, cover),
        MISS_IMAGE: frame_file((GROUND, SUN[-1]), miss),
    }
    for index, name in enumerate(BASE_FRAMES):
        files[name] = frame_file(SUNSET_PALETTE, partial(sunset, index / len(BASE_FRAMES)))
    for index, name in enumerate(LAYER_FRAMES):
        files[name] = frame_file((BLACK, WHITE), partial(burst, index))
    return files
