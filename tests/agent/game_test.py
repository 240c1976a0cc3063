"""A stand-in game sees packs as their folders. BMSPACK_JAVA names another java, which under Wine is a java.exe."""

import os
import random
import re
import shutil
import signal
import struct
import subprocess
import time
import unittest
import zlib
from pathlib import Path

import pictures
from harness import BMSPACK, UNDER_WINE, CommandTest, chart, not_on_windows, small_song

AGENT = Path(os.environ.get("BMSPACK_EXE", BMSPACK)).with_name("bmspack-agent.jar")
GAME = Path(os.environ.get("BMSPACK_LINUX", BMSPACK)).parent / "tests/agent/game.jar"
JAVA = os.environ.get("BMSPACK_JAVA", "java")
QUICK = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Djava.awt.headless=true", "-Djava.io.tmpdir=tmp"]
# Java trusts its own classes, and so would not notice a wrong patch.
STRICT = ["-XX:+UnlockDiagnosticVMOptions", "-XX:+BytecodeVerificationLocal"]
NOISE = random.Random(1).randbytes(700_000)
SONG = {
    **small_song(),
    "譜面 1.bms": chart(["音/ソロ.wav"], encoding="cp932"),
    "音/ソロ.wav": small_song()["kick.wav"],
    "背景.png": pictures.png(pictures.OPAQUE),
    "動画.mp4": NOISE,
    "readme.txt": b"hello",
    "empty": b"",
}


def native(path):
    return "Z:" + os.path.abspath(path).replace("/", "\\") if UNDER_WINE else os.path.abspath(path)


def crc(data):
    return str(zlib.crc32(data))


class Game(subprocess.Popen):
    def __init__(self, *words, cwd="."):
        Path(cwd, "tmp").mkdir(exist_ok=True)
        self.log = Path(cwd, "tmp.log").absolute()
        environment = {**os.environ, "LC_ALL": "C.UTF-8", "DISPLAY": ""}
        with open(self.log, "wb") as log:
            pipes = dict(stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, encoding="utf-8")
            super().__init__(["wine"] * UNDER_WINE + list(words), cwd=cwd, env=environment, errors="replace", **pipes)
        self.calls = self.stdout.readline().split()[1:]

    def __call__(self, call, path):
        print(call, path, file=self.stdin, flush=True)
        return self.stdout.readline().strip()

    def said(self):
        return self.log.read_text(errors="replace")

    def servers(self):
        children = "".join(path.read_text() for path in Path(f"/proc/{self.pid}/task").glob("*/children"))
        return [int(word) for word in children.split()]


class GameTest(CommandTest):
    def start(self, *options, agent=AGENT):
        game = Game(JAVA, *QUICK, *options, *([f"-javaagent:{native(agent)}"] if agent else []), "-jar", native(GAME))
        self.addCleanup(game.__exit__, None, None, None)
        return game

    def put_pack(self, path, files):
        self.write("source", files)
        self.bmspack("source", "-o", path)
        shutil.rmtree("source")

    def soon(self, game, call, path, expected):
        deadline = time.monotonic() + 20
        while game(call, path) != expected and time.monotonic() < deadline:
            time.sleep(0.05)
        self.assertEqual(game(call, path), expected)

    def test_each_call_gives_the_same_for_packs_as_for_folders_and_fails_without_the_agent(self):
        loose = {"曲 A/add-on.bms": chart(), "曲 A/readme.txt": b"the disk wins", "shared.txt": b"x", "a.ck": b"no pack"}
        for song in ("曲 A", "event/b"):
            self.write(f"folders/{song}", SONG)
        self.write("folders", loose)
        self.write("packs", {**loose, ".bmspack-sources": b"", "event/.bmspack-history/b.ck/x": b""})
        self.put_pack("packs/曲 A.ck", SONG)
        shutil.copy("packs/曲 A.ck", "packs/event/b.CK")
        inner = ["", "音", "none.wav", "none/x", "../b/./a.bms", "音/../../../shared.txt", *SONG]
        paths = ["", "a.ck", "a", "event", "曲 A", "曲 A/add-on.bms", "曲 A/readme.txt", "曲 A/音/ソロ.wav"]
        paths += [f"event/b/{name}" for name in inner]

        def answers(game, top, paths=paths):
            return {(call, path): game(call, f"{top}/{path}") for path in paths for call in game.calls}

        plain, game = self.start(agent=None), self.start(*STRICT)
        expected = answers(plain, "folders")
        self.assertEqual(expected["Desktop", "event/b/readme.txt"], crc(b"hello"))
        self.assertEqual(expected["grabber", "event/b/動画.mp4"], crc(NOISE))
        self.assertRegex(expected["ImageIO", "event/b/背景.png"], r"^\[-?\d+, ")
        for top in ("packs", native("packs"), "folders"):
            found = answers(game, top)
            differences = {key: (value, expected[key]) for key, value in found.items() if value != expected[key]}
            self.assertEqual(differences, {}, top)
        checksums = sorted({zlib.crc32(data) for name, data in SONG.items() if "/" not in name})
        self.assertEqual(game("onThreads", "packs/event/b"), str(checksums))
        self.assertEqual(game("date", "packs/event/b"), str(os.stat("packs/event/b.CK").st_mtime_ns // 10**6))
        missed = answers(plain, "packs", ["event/b/", "event/b/背景.png"])
        self.assertEqual(
            {call for (call, path), value in missed.items() if value != expected[call, path]}, {*game.calls}
        )
        game.communicate()
        self.assertEqual(os.listdir("tmp"), [])

    def test_damage_and_writes_fail_and_harm_nothing(self):
        self.put_pack("song.ck", SONG)
        data = bytearray(Path("song.ck").read_bytes())
        data[data.index(NOISE[300_000:300_020])] ^= 1
        Path("song.ck").write_bytes(data)
        game = self.start()
        for call in ("readAllBytes", "newInputStream", "FileInputStream", "FileHandle", "grabber"):
            self.assertEqual(game(call, "song/動画.mp4"), "IOException", call)
            self.assertEqual(game(call, "song/readme.txt"), crc(b"hello"), call)
        self.assertRegex(game.said(), r"warning: .*song.ck: .*mp4: cannot be read")
        for call in ("write", "FileOutputStream", "rw", "createDirectories", "delete"):
            for path in ("song/readme.txt", "song/new", "song/new/deeper"):
                self.assertEqual(game(call, path), "IOException", (call, path))
        self.assertEqual((os.path.exists("song"), Path("song.ck").read_bytes()), (False, data))
        self.assertEqual(game("write", "beside"), "beside")

    def test_songs_are_added_and_changed_while_the_game_runs(self):
        self.write("songs/old", small_song())
        self.put_pack("songs/a.ck", small_song())
        self.write(".", {"b.bms": chart()})
        game = self.start()
        self.assertEqual(game("readAllBytes", "songs/a/a.bms"), crc(small_song()["a.bms"]))
        self.bmspack("add", "songs/a.ck", "b.bms")
        self.soon(game, "readAllBytes", "songs/a/b.bms", crc(chart()))
        self.bmspack("songs/old", "-o", "songs/old.ck")
        shutil.rmtree("songs/old")
        self.assertEqual(game("list", "songs"), "[a, old]")
        self.assertEqual(game("list", "songs/old"), "[a.bms, kick.wav]")

    def test_scratch_copies_are_bounded_and_those_of_a_crash_are_swept_up(self):
        self.put_pack("song.ck", {**small_song(), **{f"{number}.txt": b"%d" % number for number in range(150)}})
        game = self.start()
        for number in range(150):
            self.assertEqual(game("FileInputStream", f"song/{number}.txt"), crc(b"%d" % number))
        self.assertEqual(len(list(Path("tmp").glob("*/*.txt"))), 128)
        game.kill()
        game.wait()
        game = self.start()
        game("FileInputStream", "song/0.txt")
        self.assertEqual(len(list(Path("tmp").glob("*/*.txt"))), 1)

    @not_on_windows("/proc")
    def test_a_server_that_dies_is_started_again_and_the_game_stops_once_none_can(self):
        self.put_pack("song.ck", SONG)
        os.symlink(BMSPACK, "command")
        game = self.start("-Dbmspack.command=./command")
        os.kill(*game.servers(), signal.SIGKILL)
        self.assertEqual(game("readAllBytes", "song/動画.mp4"), crc(NOISE))
        os.remove("command")
        os.kill(*game.servers(), signal.SIGKILL)
        self.assertEqual((game("readAllBytes", "song/a.bms"), game.wait()), ("", 1))
        self.assertIn("Cannot start bmspack", game.said())

    def test_the_game_stops_before_a_scan_can_miss_a_pack_that_cannot_be_read(self):
        head = b"CK" + struct.pack("<IHI8sI", 64, 1, 0, b"bmspack", 9).ljust(58, b"\0")
        self.write("songs", {"newer.ck": head + struct.pack("<I", zlib.crc32(head))})
        game = self.start()
        self.assertEqual((game("newDirectoryStream", "songs"), game.wait()), ("", 1))
        self.assertRegex(game.said(), r"(?s)newer.ck: the pack cannot be read.*favourites.*move it out")

    def test_without_a_server_the_game_never_starts(self):
        self.write("alone", {AGENT.name: AGENT.read_bytes()})
        shutil.copy(AGENT, "renamed.jar")
        cases = [([], f"alone/{AGENT.name}", "Cannot start bmspack: .*alone"), ([], "renamed.jar", "has to be called")]
        if not UNDER_WINE:
            Path("newer").write_text("#!/bin/sh\nprintf 'bmspack\\0\\2\\0\\0\\0'\n")
            os.chmod("newer", 0o755)
            cases.append((["-Dbmspack.command=./newer"], AGENT, "speaks protocol 2, and the agent 1"))
        for options, agent, cause in cases:
            game = self.start(*options, agent=agent)
            self.assertEqual((game.calls, game.wait()), ([], 1))
            self.assertRegex(game.said(), f"(?s){cause}.*favourites")

    def test_a_connected_launcher_starts_a_game_that_sees_packs(self):
        self.put_pack("曲.ck", SONG)
        java = native(JAVA) if UNDER_WINE else JAVA
        script = "beatoraja-config.bat" if UNDER_WINE else "beatoraja-config.command"
        line = f'"{java}" {" ".join(QUICK)} -jar beatoraja.jar'
        # No code page has all of the second.
        for folder in ("a café & $(more) 100%=", "ゲーム 게임 é")[: 1 + UNDER_WINE] + ("ゲーム",):
            self.write(folder, {script: (f"@{line}\r\n" if UNDER_WINE else f"{line}\n").encode()})
            shutil.copy(GAME, f"{folder}/beatoraja.jar")
            self.bmspack("connect", folder)
            with Game(*(["cmd", "/c"] if UNDER_WINE else ["sh"]), script, cwd=folder) as game:
                self.assertTrue(game.calls, game.said())
                self.assertEqual(game("FileHandle", "../曲/動画.mp4"), crc(NOISE))
            elsewhere = re.search(rb"%\\bmspack\\(\w+)", Path(folder, script).read_bytes())
            self.bmspack("connect", folder, "--undo")
            if elsewhere:
                self.assertEqual(list(Path(os.environ["WINEPREFIX"]).glob(f"drive_c/**/{elsewhere[1].decode()}")), [])


if __name__ == "__main__":
    unittest.main()
