"""What the command's tests share. Each test file is run as `NAME_test.py PATH_OF_BMSPACK [unittest arguments]`."""

import contextlib
import ctypes
import fcntl
import json
import os
import resource
import subprocess
import sys
import tempfile
import unittest
import zlib
from pathlib import Path

import sounds

BMSPACK = os.path.abspath(sys.argv.pop(1))
SAMPLE_SONG = Path(__file__).resolve().parents[2] / "samples" / "song"
PROFILES = ("compact", "instant")
LAYOUTS = ("nested", "linear")
# A sanitizer's own exit status is 1, which a test of a failure would accept.
ENVIRONMENT = {**os.environ, "ASAN_OPTIONS": "exitcode=99", "UBSAN_OPTIONS": "exitcode=99"}
# Set by tests/windows/run.sh, where BMSPACK is a script that runs bmspack.exe.
UNDER_WINE = "BMSPACK_EXE" in os.environ


def not_on_windows(lack):
    """Marks a test that needs something that Windows lacks, or that Wine cannot stand in for."""
    return unittest.skipIf(UNDER_WINE, f"not on Windows: {lack}")


def slot(number):
    digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
    return digits[number // 36] + digits[number % 36]


def chart(sound_names=(), image_names=(), title="Test", encoding="utf-8"):
    """At 120 BPM, with the nth sound as a note and the nth image as a frame at the start of measure n."""
    lines = [f"#TITLE {title}", "#BPM 120"]
    for header, channel, names in (("WAV", "11", sound_names), ("BMP", "04", image_names)):
        for number, name in enumerate(names, 1):
            lines += [f"#{header}{slot(number)} {name}", f"#{number:03}{channel}:{slot(number)}"]
    return "\r\n".join(lines + [""]).encode(encoding)


def small_song(title="Test"):
    return {"a.bms": chart(["kick.wav"], title=title), "kick.wav": sounds.beep()}


def own_song(title, folder="", sound_count=3):
    """A song that shares no name or sound with one of another title."""
    pitch = 200 + zlib.crc32(title.encode()) % 2000
    files = {f"{title}_{number}.wav": sounds.beep(pitch + number / 8) for number in range(sound_count)}
    files[f"{title}.bms"] = chart(list(files), title=title)
    return {folder + name: data for name, data in files.items()}


def add_on(title, song, sound_count=3):
    """A chart for the sounds of own_song(song)."""
    return chart([f"{song}_{number}.wav" for number in range(sound_count)], title=title)


def stalling_chart():
    """Its warnings are longer than a small pipe holds. See CommandTest.stalled."""
    return chart([f"{number}{'x' * 900}.wav" for number in range(10)])


def limited(kind, size):
    return lambda: resource.setrlimit(kind, (size, size))


def obey_permissions():
    """Makes file permissions hold for a child of root too."""
    drop_from_bounding_set, override, read_and_search = 24, 1, 2
    for capability in (override, read_and_search):
        ctypes.CDLL(None).prctl(drop_from_bounding_set, capability, 0, 0, 0)


class CommandTest(unittest.TestCase):
    """Each test runs in an empty folder of its own."""

    maxDiff = 2000

    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="bmspack-test-")
        self.addCleanup(scratch.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(scratch.name)

    def bmspack(self, *words, status=0, env=None, **options):
        """Returns the finished process, with `out` and `err` as text."""
        options.setdefault("stdout", subprocess.PIPE)
        done = subprocess.run([BMSPACK, *words], stderr=subprocess.PIPE, env={**ENVIRONMENT, **(env or {})}, **options)
        done.out, done.err = (done.stdout or b"").decode(errors="replace"), done.stderr.decode()
        self.assertEqual(done.returncode, status, f"{words}: {done.err}")
        return done

    def fails(self, *words, saying, status=1, **options):
        done = self.bmspack(*words, status=status, **options)
        self.assertRegex(done.err, saying)
        self.assertIn(": error: ", done.err)
        return done

    def report(self, *words, **options):
        return json.loads(self.bmspack(*words, "--json", **options).stdout.decode())

    def write(self, folder, files):
        """A name may be bytes."""
        for name, data in files.items():
            path = Path(folder, os.fsdecode(name if isinstance(name, bytes) else name.encode()))
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)

    def pack(self, files, *options, name="song"):
        """Packs the files as NAME.ck, and returns the warnings."""
        self.write(name, files)
        return self.bmspack(name, *options).err

    def tree(self, folder):
        return {
            os.fsencode(path.relative_to(folder)).decode(errors="surrogateescape"): path.read_bytes()
            for path in Path(folder).rglob("*")
            if path.is_file()
        }

    def unpacked(self, pack="song.ck"):
        with tempfile.TemporaryDirectory(dir=".") as folder:
            self.bmspack("unpack", pack, "-o", folder)
            return self.tree(folder)

    def files_in(self, pack="song.ck"):
        return {chunk["name"]: chunk for chunk in self.report("list", pack)["chunks"] if "file_size" in chunk}

    def titles_in(self, library):
        """The titles of each pack's charts, by its path in the library."""
        packs = self.report("info", library)
        return {os.path.relpath(each["path"], library): [c["title"] for c in each["charts"]] for each in packs}

    def decoded(self, name, pack="song.ck"):
        return self.bmspack("extract", pack, name, "--raw", "-o", "-").stdout

    def assert_same_bytes(self, first, second):
        self.assertTrue(Path(first).read_bytes() == Path(second).read_bytes(), f"{first} and {second} differ")

    def require_permissions(self):
        if UNDER_WINE:
            self.skipTest("not on Windows: POSIX permissions")
        Path("closed").touch(0)
        can_read = subprocess.run(["cat", "closed"], capture_output=True, preexec_fn=obey_permissions).returncode == 0
        os.remove("closed")
        if can_read:
            self.skipTest("file permissions do not hold here")

    @contextlib.contextmanager
    def stalled(self, *words, **options):
        """Holds the command in the middle of stalling_chart(), by not reading its warnings, while the block runs.

        By then it has listed the song and opened its output, and has read no sound. Afterwards it has `err`."""
        reader, writer = os.pipe()
        with open(reader, "rb", buffering=0) as warnings:
            with open(writer, "wb"):
                if fcntl.fcntl(writer, fcntl.F_SETPIPE_SZ, 4096) > 4096:
                    self.skipTest("pipes are too large here")
                process = subprocess.Popen(
                    [BMSPACK, *words], stdout=subprocess.DEVNULL, stderr=writer, env=ENVIRONMENT, **options
                )
            start = warnings.read(1)
            try:
                yield process
            finally:
                process.err = (start + warnings.readall()).decode()
                process.wait()
