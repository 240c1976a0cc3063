"""A mounted library reads as its folders did."""

import concurrent.futures
import errno
import os
import random
import shutil
import signal
import subprocess
from pathlib import Path

import sounds
from harness import BMSPACK, ENVIRONMENT, chart, own_song, small_song
from mounting import MountingTest, main, wait_until


def library():
    return {
        **own_song("one", "event/a/"),
        "event/a/bga/empty.txt": b"",
        **own_song("inner", "event/a/remix/"),
        **own_song("二", "event/b.c/"),
        **own_song("three", "Café/"),
    }


def identities(folder):
    return {path: (path.stat().st_ino, path.stat().st_mtime_ns) for path in Path(folder).rglob("*")}


class MountTest(MountingTest):
    def pack_library(self, files, *options):
        self.write("source", files)
        self.bmspack("source", "-r", "-o", "packs", *options)

    def test_a_library_shows_its_tree_with_songs_inside_songs(self):
        self.pack_library(library())
        self.assertTrue(Path("packs/event/a/remix.ck").exists())
        with self.mounted() as mount:
            self.assertEqual(self.tree("songs"), library())
            self.assertEqual(sorted(os.listdir("songs")), ["Café", "event"])
        self.assertEqual(mount.err, "")

    def test_one_pack_shows_its_song_at_the_top(self):
        self.pack({**small_song(), "sub/deep/x.txt": b"x"})
        with self.mounted("song.ck"):
            self.assertEqual(self.tree("songs"), self.tree("song"))

    def test_an_instant_pack_shows_what_unpacking_writes(self):
        self.pack(
            {"a.bms": chart(["k.ogg"]), "k.ogg": sounds.encode(sounds.tone(), sounds.VORBIS)}, "--profile", "instant"
        )
        with self.mounted("song.ck"):
            self.assertEqual(self.tree("songs"), self.unpacked())
            self.assertIn("k.wav", os.listdir("songs"))

    def test_the_command_returns_once_the_folder_is_ready(self):
        self.pack_library(library())
        done = subprocess.run([BMSPACK, "mount", "packs", "new/songs"], capture_output=True, text=True, env=ENVIRONMENT)
        self.skip_for_lack_of_fuse(done.stderr)
        try:
            self.assertEqual((done.returncode, self.tree("new/songs")), (0, library()))
            self.fails("mount", "packs", "new/songs", saying="not empty")
        finally:
            subprocess.run(["fusermount3", "-u", "new/songs"], check=True)

    def test_ctrl_c_unmounts_though_a_file_is_open(self):
        self.pack_library(library())
        with self.mounted() as mount:
            still_open = open("songs/event/a/one.bms", "rb")
            mount.send_signal(signal.SIGINT)
            self.assertEqual(mount.wait(), -signal.SIGINT)
            self.assertEqual(os.listdir("songs"), [])
        with self.assertRaises(OSError), still_open:
            still_open.read()

    def test_nothing_can_be_written(self):
        self.pack_library(library())
        with self.mounted():
            song = Path("songs/event/a")
            for change in (lambda: (song / "one.bms").write_bytes(b""), (song / "one.bms").unlink, (song / "x").mkdir):
                with self.assertRaises(OSError) as refusal:
                    change()
                self.assertEqual(refusal.exception.errno, errno.EROFS)

    def test_names_resolve_in_another_case_and_encoding(self):
        legacy = "音/ド.wav".encode("cp932")
        song = {"a.bms": chart(["音/ド.wav"], encoding="cp932"), legacy: sounds.beep(), "x.txt": b"1", "X.TXT": b"2"}
        self.write("source/Song", song)
        self.bmspack("source", "-r", "-o", "packs")
        with self.mounted():
            self.assertEqual(self.tree("songs"), self.tree("source"))
            self.assertEqual(Path("songs/SONG/A.BMS").read_bytes(), song["a.bms"])
            self.assertEqual(Path("songs/song/音/ド.WAV").read_bytes(), song[legacy])
            self.assertEqual([Path("songs/Song", name).read_bytes() for name in ("x.txt", "X.TXT")], [b"1", b"2"])
            self.assertFalse(Path("songs/Song/absent.wav").exists())

    def test_inodes_and_dates_are_the_same_at_each_mount(self):
        self.pack_library(library())
        with self.mounted():
            first = identities("songs")
        with self.mounted():
            Path("songs/event/b.c/二.bms").stat()
            self.assertEqual(identities("songs"), first)
            for entry in os.scandir("songs/event/a"):
                self.assertEqual(entry.inode(), first[Path(entry.path)][0])
        self.assertEqual(len({inode for inode, _ in first.values()}), len(first))
        self.assertEqual(first[Path("songs/Café/three.bms")][1], Path("packs/Café.ck").stat().st_mtime_ns)

    def test_threads_read_at_any_offset(self):
        long_wav = sounds.beep()[:40] + (9 << 20).to_bytes(4, "little") + bytes(range(256)) * (9 << 12)
        song = {**small_song(), "film.mpg": random.Random(1).randbytes(3 << 20), "long.wav": long_wav}
        song["k.ogg"] = sounds.encode(sounds.tone(), sounds.VORBIS)
        song["notes.txt"] = b"".join(b"line %d\n" % number for number in range(300000))
        self.pack(song)

        def read_about(seed):
            chance = random.Random(seed)
            for name in chance.choices(list(song), k=40):
                start, size = chance.randrange(len(song[name]) + 10), chance.randrange(300000)
                with open(f"songs/{name}", "rb") as file:
                    self.assertTrue(os.pread(file.fileno(), size, start) == song[name][start : start + size], name)

        with self.mounted("song.ck"), concurrent.futures.ThreadPoolExecutor(8) as pool:
            list(pool.map(read_about, range(8)))

    def test_a_damaged_file_gives_eio_and_harms_no_other(self):
        song = {**own_song("one"), "data.bin": random.Random(1).randbytes(5000)}
        self.pack(song)
        data, chunks = bytearray(Path("song.ck").read_bytes()), self.files_in()
        damaged = ("data.bin", "one_1.wav")
        for name in damaged:
            data[chunks[name]["offset"] + 40] ^= 1
        Path("song.ck").write_bytes(data)
        with self.mounted("song.ck") as mount:
            for name in damaged * 2:
                with self.assertRaises(OSError) as failure:
                    Path("songs", name).read_bytes()
                self.assertEqual(failure.exception.errno, errno.EIO)
            for name in song.keys() - set(damaged):
                self.assertEqual(Path("songs", name).read_bytes(), song[name])
        self.assertEqual([mount.err.count(f"{name}: error: cannot be read") for name in damaged], [1, 1])

    def test_an_unreadable_pack_is_named_and_skipped(self):
        self.pack_library(library())
        self.write("packs", {"event/junk.ck": b"junk", "event/a.ck.old": Path("packs/event/a.ck").read_bytes()})
        os.symlink("..", "packs/event/loop")
        with self.mounted() as mount:
            self.assertEqual(sorted(os.listdir("songs/event")), ["a", "b.c"])
        self.assertRegex(mount.err, r"\A\S*packs/event/junk.ck: warning: it is passed over: .*not a pack.*\n\Z")

    def test_new_replaced_and_deleted_packs_show_without_remounting(self):
        self.pack_library(library())
        with self.mounted(), open("songs/event/a/one.bms", "rb") as opened_before:
            self.assertEqual(self.tree("songs/Café"), own_song("three"))
            self.assertFalse(Path("songs/late").exists())
            changes = {**own_song("late", "late/"), "event/a/one.bms": chart(["one_0.wav"], title="one")}
            changes["Café/three.bms"] = chart(["three_1.wav"], title="three")
            self.pack_library(changes)
            for name, data in changes.items():
                self.assertEqual(Path("songs", name).read_bytes(), data)
            self.assertEqual(self.tree("songs"), {**library(), **changes})
            self.assertEqual(opened_before.read(), library()["event/a/one.bms"])
            os.remove("packs/late.ck")
            self.assertNotIn("late", os.listdir("songs"))
            wait_until(lambda: not Path("songs/late").exists())

    def test_few_packs_are_open_at_once(self):
        self.pack(small_song())
        os.mkdir("packs")
        for number in range(300):
            shutil.copy("song.ck", f"packs/{number}.ck")
        with self.mounted() as mount:
            for _ in range(2):
                for number in range(300):
                    self.assertEqual(Path(f"songs/{number}/a.bms").read_bytes(), small_song()["a.bms"])
            self.assertLess(len(os.listdir(f"/proc/{mount.pid}/fd")), 80)

    def test_a_bad_library_or_folder_is_refused_with_its_cause(self):
        self.pack_library(library())
        self.write(".", {"full/x.txt": b"x", "text.ck": b"text"})
        self.skip_for_lack_of_fuse(self.bmspack("mount", "absent", "songs", status=1).err)
        self.fails("mount", "absent", "songs", saying="^absent: error: .*No such file")
        self.fails("mount", "text.ck", "songs", saying="^text.ck: error: .*not a pack")
        self.fails("mount", "packs", "full", saying="^full: error: .*not empty")
        self.fails("mount", "packs", "full/x.txt", saying="^full/x.txt: error: ")
        self.fails("mount", "packs", "packs/event/songs", saying="lies in the library")


if __name__ == "__main__":
    main()
