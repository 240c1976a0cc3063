"""Installs and packages a build, and builds games against it outside the checkout.

Usage: install_test.py BUILD_DIR [TEST]...
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tarfile
import tempfile
import unittest
from pathlib import Path

BUILD = Path(sys.argv[1]).resolve()
HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
SONG = ROOT / "samples" / "song"
FILE_COUNT = len(list(SONG.iterdir()))
ZLIB_ONLY = [
    "-DBMSPACK_BUILD_PACKER=OFF",
    "-DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON",
    *(f"-DBMSPACK_WITH_{name}=OFF" for name in ["LIBDEFLATE", "FLAC", "VORBIS", "STB_IMAGE"]),
]


def run(*command, succeeds=True, **environment):
    result = subprocess.run(
        command, env={**os.environ, **environment}, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    if (result.returncode == 0) != succeeds:
        raise AssertionError(f"{shlex.join(map(str, command))} gave status {result.returncode}:\n{result.stdout}")
    return result.stdout


def loaded(profile="instant", layout="linear", files=FILE_COUNT):
    """What the game prints."""
    return f"Twelve Bytes, {profile}, {layout}, {files} files\n"


class Installed(unittest.TestCase):
    """Gives each test a folder with an installation that has been moved, a game's sources and a song."""

    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(prefix="bmspack-"))
        self.addCleanup(shutil.rmtree, self.folder)
        self.prefix = self.install(BUILD, "prefix")
        self.libdir = next(self.prefix.rglob("libbmspack.a")).parent
        self.game = shutil.copytree(HERE / "consumer", self.folder / "game")
        self.song = shutil.copytree(SONG, self.folder / "[artist] 曲")
        self.build = self.folder / "build"
        self.pack = self.build / "data" / "song.ck"

    def install(self, build, name):
        run("cmake", "--install", build, "--prefix", self.folder / "staging")
        return (self.folder / "staging").rename(self.folder / name)

    def configure(self, *options, generator="Ninja", **keywords):
        return run(
            "cmake", "-S", self.game, "-B", self.build, "-G", generator, f"-DSONG={self.song}", *options, **keywords
        )

    def make(self, **keywords):
        return run("cmake", "--build", self.build, **keywords)

    def play(self):
        return run(self.build / "game", self.pack)

    def check_player(self, player, **environment):
        for song in (self.song, shutil.make_archive(self.folder / "song", "zip", self.song), self.pack):
            self.assertEqual(run(player, song, **environment), f"Twelve Bytes, {FILE_COUNT} files\n")
        self.assertNotRegex(run("ldd", player, **environment), "sndfile|mpg123|archive|nettle|fuse|gnutls|packer")

    def check_programs(self, suffix=""):
        self.check_player(self.build / f"player{suffix}")
        compact = self.folder / f"compact{suffix}.ck"
        run(self.build / f"editor{suffix}", self.song, compact)
        self.assertEqual(run(self.build / f"game{suffix}", compact), loaded("compact", "nested"))
        self.assertEqual(run(self.build / f"game{suffix}", self.pack), loaded())
        self.assertEqual(run(self.build / f"hash{suffix}"), "F41BBDF1\n")

    def check_repacking(self):
        self.assertNotIn("Packing", self.make())

        # Neither the name nor an old date may hide a file.
        extra = self.song / "notes" / "a;b [c.txt"
        extra.parent.mkdir()
        extra.write_text("old")
        os.utime(extra, (0, 0))
        (self.song / "cover.psd").write_text("excluded")
        self.make()
        self.assertEqual(self.play(), loaded(files=FILE_COUNT + 1))

        extra.write_text("new")
        self.make()
        self.assertEqual(run(self.prefix / "bin/bmspack", "extract", self.pack, "notes/a;b [c.txt", "-o", "-"), "new")

        extra.unlink()
        self.make()
        self.assertEqual(self.play(), loaded())

        self.pack.unlink()
        self.make()
        self.assertEqual(self.play(), loaded())
        self.assertNotIn("Packing", self.make())


class Files(Installed):
    def test_has_the_command_and_its_man_page(self):
        self.assertRegex(run(self.prefix / "bin/bmspack", "--version"), r"^bmspack 2\.")
        self.assertTrue((self.prefix / "share/man/man1/bmspack.1").is_file())

    def test_the_agent_and_the_command_find_each_other(self):
        agent, game = self.prefix / "share/bmspack/bmspack-agent.jar", self.folder / "beatoraja"
        run("java", f"-javaagent:{agent}", "-Djava.awt.headless=true", "-version")
        game.mkdir()
        (game / "beatoraja-config.bat").write_text("java -jar beatoraja.jar")
        run(self.prefix / "bin/bmspack", "connect", game)
        self.assertEqual((game / agent.name).read_bytes(), agent.read_bytes())

    def test_has_completion_where_the_shells_look(self):
        for shell, path in [("bash", "bash-completion/completions/bmspack"), ("zsh", "zsh/site-functions/_bmspack")]:
            script = run(self.prefix / "bin/bmspack", "--completion", shell)
            self.assertEqual((self.prefix / "share" / path).read_text(), script)

    def test_sonames_are_version_2(self):
        for name in ["libbmspack", "libbmspack-chunkspec", "libbmspack-song", "libbmspack-packer"]:
            self.assertIn(f"soname: [{name}.so.2]", run("readelf", "-d", self.libdir / f"{name}.so", LC_ALL="C"))

    def test_each_header_compiles_alone_as_c_and_cpp(self):
        headers = sorted((self.prefix / "include/bmspack").iterdir())
        sources = [*ROOT.glob("*/include/bmspack/*"), *ROOT.glob("packer/song/include/bmspack/*")]
        self.assertCountEqual([path.name for path in headers], [path.name for path in sources])
        for compiler in [["cc", "-std=c11", "-xc"], ["c++", "-std=c++11", "-xc++"]]:
            run(
                *compiler,
                "-fsyntax-only",
                "-Wall",
                "-Wextra",
                "-Wpedantic",
                "-Werror",
                f"-I{self.prefix}/include",
                *headers,
            )


class PkgConfig(Installed):
    def link(self, source, module, *options, link_flags=()):
        flags = run("pkg-config", "--cflags", "--libs", *options, module, PKG_CONFIG_PATH=self.libdir / "pkgconfig")
        compiler = "cc" if source.suffix == ".c" else "c++"
        run(compiler, source, "-o", self.build / source.stem, *link_flags, *shlex.split(flags))
        return self.build / source.stem

    def check_modules(self, *options, runtime_flags=(), **environment):
        self.pack.parent.mkdir(parents=True)
        run(self.link(self.game / "editor.cpp", "bmspack-packer", *options), self.song, self.pack, **environment)
        load = self.link(ROOT / "samples/load.c", "bmspack", *options, link_flags=runtime_flags)
        self.assertIn("lane 0  kick.wav", run(load, self.pack, **environment))
        self.check_player(self.link(self.game / "player.cpp", "bmspack-song", *options), **environment)
        self.assertEqual(
            run(self.link(self.game / "hash.cpp", "bmspack-chunkspec", *options), **environment), "F41BBDF1\n"
        )

    def test_links_dynamically(self):
        self.check_modules(LD_LIBRARY_PATH=self.libdir)

    def test_links_statically(self):
        for library in self.libdir.glob("*.so*"):
            library.unlink()
        self.check_modules("--static", runtime_flags=["-static"])


class CMakePackage(Installed):
    def test_every_target_links_and_songs_are_repacked(self):
        self.configure(f"-DCMAKE_PREFIX_PATH={self.prefix}", "-DCOMPONENTS=runtime;song;packer;command")
        self.make()
        self.check_programs()
        self.check_programs("_shared")
        self.check_repacking()

    def test_make_repacks_too(self):
        self.configure(f"-DCMAKE_PREFIX_PATH={self.prefix}", generator="Unix Makefiles")
        self.make()
        self.check_repacking()

    def test_a_broken_song_fails_every_build(self):
        self.configure(f"-DCMAKE_PREFIX_PATH={self.prefix}")
        self.make()
        (self.song / "kick.wav").unlink()
        for _ in range(2):
            self.assertIn("kick.wav", self.make(succeeds=False))

    def test_the_runtime_does_without_the_packers_dependencies(self):
        modules = self.folder / "modules"
        modules.mkdir()
        for module in ["libdeflate", "flac", "ogg", "libjpeg"]:
            shutil.copy(Path(run("pkg-config", "--variable=pcfiledir", module).strip(), f"{module}.pc"), modules)
        options = [f"-DCMAKE_PREFIX_PATH={self.prefix}"]
        self.configure(*options, PKG_CONFIG_LIBDIR=modules)
        self.make()
        self.assertEqual(self.play(), loaded())
        refusal = self.configure(*options, "-DCOMPONENTS=packer", succeeds=False, PKG_CONFIG_LIBDIR=modules)
        self.assertRegex(refusal, r"(?s)bmspack::packer needs.*sndfile")


class FetchContent(Installed):
    def setUp(self):
        super().setUp()
        # A repository of the working tree, so that changes are tested before they are committed.
        repository = self.folder / "repository"
        for name in ["cmake", "chunkspec", "runtime", "packer", "samples", "tests", "docs"]:
            shutil.copytree(ROOT / name, repository / name)
        shutil.copy(ROOT / "CMakeLists.txt", repository)
        git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@localhost"]
        run(*git, "init", "--initial-branch=main")
        run(*git, "add", ".")
        run(*git, "commit", "--no-gpg-sign", "--message=Snapshot")
        self.options = [f"-DBMSPACK_URL={repository.as_uri()}", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]

    def check_nothing_leaks(self):
        entries = json.loads((self.build / "compile_commands.json").read_text())
        command = next(entry["command"] for entry in entries if entry["file"].endswith("game.cpp"))
        flags = [word for word in shlex.split(command) if word.startswith("-") and word not in ("-o", "-c")]
        sources = self.build / "_deps/bmspack-src"
        self.assertCountEqual(flags, [f"-I{sources}/runtime/include", f"-I{sources}/chunkspec/include"])
        self.assertEqual([entry["file"] for entry in entries if "-src/samples/" in entry["file"]], [])
        self.assertIn("Total Tests: 0", run("ctest", "--test-dir", self.build, "--show-only"))
        self.assertIn("CMAKE_BUILD_TYPE:STRING=\n", (self.build / "CMakeCache.txt").read_text())
        self.assertFalse((self.build / "CPackConfig.cmake").exists())
        run("cmake", "--install", self.build, "--prefix", self.folder / "leaked")
        self.assertFalse((self.folder / "leaked").exists())

    def test_builds_the_command_and_repacks(self):
        self.configure(*self.options)
        self.make()
        self.check_programs()
        self.check_repacking()
        self.check_nothing_leaks()

    def test_builds_the_libraries_for_games_alone(self):
        for_games = ["-DBMSPACK_BUILD_PACKER=OFF", "-DBMSPACK_BUILD_SONG=ON"]
        self.configure(*self.options, *for_games, f"-DBMSPACK_COMMAND={self.prefix}/bin/bmspack")
        self.make()
        self.check_player(self.build / "player")
        run(self.prefix / "bin/bmspack", self.song, "-o", self.folder / "compact.ck")
        self.assertEqual(run(self.build / "game", self.folder / "compact.ck"), loaded("compact", "nested"))
        self.assertFalse((self.build / "editor").exists())
        self.check_nothing_leaks()

    def test_builds_the_runtime_with_only_zlib(self):
        self.configure(*self.options, *ZLIB_ONLY, PATH=f"{self.prefix}/bin:{os.environ['PATH']}")
        self.make()
        self.assertEqual(self.play(), loaded())
        self.check_nothing_leaks()


class PartialBuilds(Installed):
    def configure_bmspack(self, *options):
        return run("cmake", "-S", ROOT, "-B", self.folder / "bmspack", "-G", "Ninja", *options)

    def test_says_that_it_skips_the_tests_without_the_packer(self):
        self.assertIn("Skipping the tests: they need the packer", self.configure_bmspack("-DBMSPACK_BUILD_PACKER=OFF"))

    def test_says_that_it_skips_the_tests_without_their_tools(self):
        self.assertIn(
            "Skipping the tests: they need cmocka and Python",
            self.configure_bmspack("-DCMAKE_DISABLE_FIND_PACKAGE_Python3=ON"),
        )

    def test_a_static_zlib_only_runtime_installs(self):
        self.configure_bmspack(
            *ZLIB_ONLY, "-DBMSPACK_BUILD_SHARED=OFF", "-DBMSPACK_BUILD_SAMPLES=OFF", "-DCMAKE_BUILD_TYPE=Debug"
        )
        run("cmake", "--build", self.folder / "bmspack")
        prefix = self.install(self.folder / "bmspack", "small")
        self.configure(
            f"-DCMAKE_PREFIX_PATH={prefix}",
            "-DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON",
            f"-DBMSPACK_COMMAND={self.prefix}/bin/bmspack",
        )
        self.make()
        self.assertEqual(self.play(), loaded())

        flags = run(
            "pkg-config", "--cflags", "--libs", "bmspack", PKG_CONFIG_PATH=next(prefix.rglob("bmspack.pc")).parent
        )
        run("c++", self.game / "game.cpp", "-o", self.build / "game", *shlex.split(flags))
        self.assertEqual(self.play(), loaded())


class Packages(Installed):
    def cpack(self, generator, pattern):
        run("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", generator, "-B", self.folder / "packages")
        return next((self.folder / "packages").glob(pattern))

    def test_the_archive_holds_the_installation(self):
        with tarfile.open(self.cpack("TGZ", "*.tar.gz")) as archive:
            names = [member.name.split("/", 1)[1] for member in archive if not member.isdir()]
        self.assertCountEqual(
            names, [str(path.relative_to(self.prefix)) for path in self.prefix.rglob("*") if not path.is_dir()]
        )

    @unittest.skipUnless(shutil.which("dpkg-shlibdeps"), "needs Debian's tools")
    def test_the_deb_names_its_dependencies_and_works(self):
        deb = self.cpack("DEB", "*.deb")
        self.assertEqual(run("dpkg-deb", "--field", deb, "Maintainer"), "The bmspack authors\n")
        for library in [
            "libc6",
            "libdeflate",
            "libflac",
            "libogg",
            "libsndfile",
            "libarchive",
            "libjansson",
            "libutf8proc",
            "libnettle",
            "libmd",
        ]:
            self.assertIn(library, run("dpkg-deb", "--field", deb, "Depends"))
        self.assertIn("libflac-dev", run("dpkg-deb", "--field", deb, "Recommends"))
        run("dpkg-deb", "--extract", deb, self.folder / "deb")
        self.configure(f"-DCMAKE_PREFIX_PATH={self.folder}/deb/usr")
        self.make()
        self.assertEqual(self.play(), loaded())


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *sys.argv[2:]], verbosity=2)
