"""Reads a pack through ctypes, with no shim: prints a chart's first notes and decodes their sounds.

Usage: list_notes.py PATH_OF_LIBBMSPACK PACK
"""

import ctypes
import sys
from contextlib import ExitStack
from ctypes import POINTER, byref, c_char, c_char_p, c_double, c_float, c_int, c_int8, c_int16, c_int64, c_size_t
from ctypes import c_uint8, c_uint16, c_uint32, c_uint64, c_void_p
from itertools import count, islice
from typing import Iterator

OBJECT_NOTE = 0
SAMPLES_S16 = 0
NO_FILE = 0xFFFFFFFF


class Error(ctypes.Structure):
    _fields_ = [
        ("result", c_int),
        ("message", c_char * 508),
        ("name", c_char * 256),
        ("offset", c_uint64),
        ("reserved", c_uint64 * 7),
    ]


# The library owns the structs below and returns pointers to them, so each needs only its leading fields.
class ChartInfo(ctypes.Structure):
    _fields_ = [("name", c_char_p), ("title", c_char_p), ("subtitle", c_char_p), ("artist", c_char_p)]


class Object(ctypes.Structure):
    _fields_ = [
        ("time_us", c_int64),
        ("end_us", c_int64),
        ("count", c_double),
        ("end_count", c_double),
        ("position", c_double),
        ("end_position", c_double),
        ("layered", c_void_p),
        ("id", c_uint32),
        ("end_id", c_uint32),
        ("value", c_float),
        ("channel", c_uint16),
        ("lane", c_int8),
        ("kind", c_uint8),
    ]


class SoundSlot(ctypes.Structure):
    _fields_ = [("start_us", c_int64), ("length_us", c_int64), ("file", c_uint32)]


class FileInfo(ctypes.Structure):
    _fields_ = [
        ("name", c_char_p),
        ("size", c_uint64),
        ("offset", c_uint64),
        ("decoded_size", c_uint64),
        ("frame_count", c_uint64),
    ]


class PackError(Exception):
    pass


def bind(path: str) -> ctypes.CDLL:
    bpk = ctypes.CDLL(path)
    bpk.bpk_pack_open_file.argtypes = [c_char_p, c_void_p, POINTER(c_void_p), POINTER(Error)]
    bpk.bpk_chart_load.argtypes = [c_void_p, c_char_p, c_void_p, POINTER(c_void_p), POINTER(Error)]
    bpk.bpk_sound_decode.argtypes = [c_void_p, c_uint32, c_int, c_void_p, c_size_t, POINTER(Error)]
    bpk.bpk_pack_close.restype = bpk.bpk_chart_close.restype = None
    bpk.bpk_chart_get_info.restype = POINTER(ChartInfo)
    bpk.bpk_chart_object.restype = POINTER(Object)
    bpk.bpk_chart_sound_slot.restype = POINTER(SoundSlot)
    bpk.bpk_file_get_info.restype = POINTER(FileInfo)
    return bpk


def check(result: int, error: Error) -> None:
    if result != 0:
        raise PackError(error.message.decode(errors="replace"))


def notes(bpk: ctypes.CDLL, chart: c_void_p) -> Iterator[Object]:
    for index in count():
        found = bpk.bpk_chart_object(chart, index)
        if not found:
            return
        if found.contents.kind == OBJECT_NOTE:
            yield found.contents


def describe_sound(bpk: ctypes.CDLL, pack: c_void_p, chart: c_void_p, note: Object) -> str:
    slot = bpk.bpk_chart_sound_slot(chart, note.id)
    if not slot or slot.contents.file == NO_FILE:
        return "no sound"
    info = bpk.bpk_file_get_info(pack, slot.contents.file).contents
    samples, error = (c_int16 * (info.decoded_size // 2))(), Error()
    check(bpk.bpk_sound_decode(pack, slot.contents.file, SAMPLES_S16, samples, ctypes.sizeof(samples), error), error)
    peak = max((abs(sample) for sample in samples), default=0)
    return f"{info.name.decode()}, {info.frame_count} frames, peak {peak}"


def list_notes(bpk: ctypes.CDLL, path: str) -> None:
    pack, chart, error = c_void_p(), c_void_p(), Error()
    with ExitStack() as handles:
        check(bpk.bpk_pack_open_file(path.encode(), None, byref(pack), error), error)
        handles.callback(bpk.bpk_pack_close, pack)
        check(bpk.bpk_chart_load(pack, None, None, byref(chart), error), error)
        handles.callback(bpk.bpk_chart_close, chart)

        info = bpk.bpk_chart_get_info(chart).contents
        print(f"{info.name.decode()}: {info.title.decode()} by {info.artist.decode()}")
        for note in islice(notes(bpk, chart), 8):
            print(f"{note.time_us / 1e6:7.3f} s  lane {note.lane}  {describe_sound(bpk, pack, chart, note)}")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    try:
        list_notes(bind(sys.argv[1]), sys.argv[2])
    except PackError as failure:
        sys.exit(f"{sys.argv[2]}: error: {failure}")
