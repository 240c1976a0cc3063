"""`bmspack connect` on launchers as people write them."""

import os
import sys
import unittest
from pathlib import Path

from harness import BMSPACK, UNDER_WINE, CommandTest, not_on_windows, obey_permissions

OPTION = "-javaagent:bmspack-agent.jar"
COPIES = {"bmspack-agent.jar", "bmspack.exe" if UNDER_WINE else "bmspack"}
PLAIN = b"java -jar beatoraja.jar\r\n"
PROGRAM = b"MZ\0\0l4j.ini\0"

# A bullet stands where the option goes.
LAUNCHERS = {
    "plain.bat": "REM java -jar x\r\nset _JAVA_OPTIONS='-Da=b -Dc=d'\r\njava •-Xms1g -jar beatoraja.jar -c\r\n",
    "QUOTED.BAT": '@"C:\\Program Files (x86)\\Java\\bin\\java.exe" •-cp beatoraja.jar;ir/* a.MainLoader',
    "start.cmd": 'start "" /high .\\jre\\bin\\javaw •-jar beatoraja.jar\n',
    "several.bat": "java -version\r\nif exist jre\\bin\\java.exe (\r\n\tjre\\bin\\java •-jar a.jar\r\n"
    ") else (java •-jar a.jar)\r\necho java -jar a.jar & java •-jar a.jar\r\n:: java -jar a.jar\r\n",
    "variable.bat": 'set "JAVA=jre\\bin\\java"\r\n"%JAVA%" -Xmx4g •-jar beatoraja.jar\r\n',
    "arguments.bat": "set ARGS=-Xmx4g\r\njava •%ARGS% %GAME%\r\n",
    "continued.bat": "java ^\r\n  •-Xmx4g ^\r\n  -jar beatoraja.jar\r\n",
    "bom.bat": "\ufeffjava •-jar beatoraja.jar\r\nrem 起動\r\n",
    "sjis.bat": "title データ\r\nC:\\ポ\\java •-jar beatoraja.jar\r\n",
    "a.command": '#!/bin/sh\n# it\'s java -jar\nexport O=\'-Da -Db\'\ncd x; exec "$J/bin/java" \\\n •-jar a.jar "$@"\n',
    "run": "#!/bin/sh\nif [ -x java ]; then java •-jar beatoraja.jar; fi\n",
    "notes.txt": "java -jar beatoraja.jar\n",
    "other.bat": "call plain.bat\r\n",
}


def encoded(name, text):
    return text.encode("cp932" if name == "sjis.bat" else "utf-8")


class ConnectTest(CommandTest):
    def game(self, files):
        self.write("game", {"beatoraja.jar": b"PK", **files})
        return self.tree("game")

    def text(self, name):
        return Path("game", name).read_bytes()

    def test_each_launcher_gets_the_option_once_and_comes_back_as_it_was(self):
        before = self.game({name: encoded(name, text.replace("•", "")) for name, text in LAUNCHERS.items()})
        expected = {name: encoded(name, text.replace("•", OPTION + " ")) for name, text in LAUNCHERS.items()}
        changed = sorted(name for name, text in LAUNCHERS.items() if "•" in text)
        expected |= {f"{name}.before-bmspack": before[name] for name in changed}
        for outcome in ("connected", "connected already"):
            said = self.bmspack("connect", "game").out
            self.assertEqual(said.splitlines()[: len(changed)], [f"game/{name}: {outcome}" for name in changed])
            self.assertIn("favourites", said)
            after = self.tree("game")
            self.assertEqual({name: after[name] for name in expected}, expected)
            self.assertEqual(after.keys() - expected.keys(), COPIES | {"beatoraja.jar"})
        for _ in range(2):
            self.bmspack("connect", "game", "--undo")
            self.assertEqual(self.tree("game"), before)

    def test_a_launcher_that_works_from_any_folder_still_does(self):
        self.game({"a.bat": b'java -jar "%~dp0beatoraja.jar"', "a.sh": b'java -jar "$D"/beatoraja.jar'})
        self.bmspack("connect", "game")
        self.assertEqual(self.text("a.bat"), b'java -javaagent:"%~dp0bmspack-agent.jar" -jar "%~dp0beatoraja.jar"')
        self.assertEqual(self.text("a.sh"), b'java -javaagent:"$D"/bmspack-agent.jar -jar "$D"/beatoraja.jar')

    def test_an_update_and_the_players_own_changes_survive(self):
        self.game({"a.bat": PLAIN, "b.bat": PLAIN})
        self.bmspack("connect", "game")
        updated = b"java -Xmx8g -jar beatoraja.jar\r\n"
        self.write("game", {"a.bat": updated, "b.bat": self.text("b.bat") + b"pause", "bmspack-agent.jar": b"old"})
        self.bmspack("connect", "game")
        self.assertIn(OPTION.encode(), self.text("a.bat"))
        self.assertEqual((self.text("a.bat.before-bmspack"), self.text("bmspack-agent.jar")[:2]), (updated, b"PK"))
        self.bmspack("connect", "game", "--undo")
        self.assertEqual((self.text("a.bat"), self.text("b.bat")), (updated, PLAIN + b"pause"))

    def test_a_program_gets_the_option_in_its_ini(self):
        before = self.game({"beatoraja.exe": PROGRAM, "b.exe": PROGRAM, "b.l4j.ini": b"-Xmx4g", "tool.exe": b"MZ"})
        self.assertEqual(self.bmspack("connect", "game").err, "")
        self.assertEqual(self.text("beatoraja.l4j.ini"), f"{OPTION}\r\n".encode())
        self.assertEqual(self.text("b.l4j.ini"), f"{OPTION}\r\n-Xmx4g".encode())
        self.assertFalse(os.path.exists("game/tool.l4j.ini"))
        self.bmspack("connect", "game", "--undo")
        self.assertEqual(self.tree("game"), before)
        self.game({"beatoraja.exe": b"MZ"})
        self.assertIn("beatoraja.exe: warning: it may not read", self.bmspack("connect", "game").err)

    def test_a_launcher_that_is_not_understood_fails_loudly_and_spares_the_rest(self):
        odd = {
            "inner.bat": b'@echo off\r\ncmd /c "java -jar beatoraja.jar"',
            "wide.ps1": PLAIN.decode().encode("utf-16"),
            "hidden.vbs": b'shell.Run "javaw -jar beatoraja.jar"',
        }
        self.game({"a.bat": PLAIN, **odd})
        said = self.fails("connect", "game", saying=r"inner.bat: error: .*line 2").err
        self.assertRegex(said, r"(?s)3 of 4 launchers could not be connected.*favourites")
        self.assertIn(OPTION.encode(), self.text("a.bat"))
        self.write("game", {name: data.replace(b"-jar", f"{OPTION} -jar".encode()) for name, data in odd.items()})
        os.remove("game/wide.ps1")
        self.bmspack("connect", "game")
        self.fails("connect", "game", "--undo", saying="inner.bat: error: take the -javaagent option out")
        self.assertTrue(os.path.exists("game/bmspack-agent.jar"))

    def test_a_read_only_launcher_is_connected_and_stays_so(self):
        self.game({"a.bat": PLAIN})
        os.chmod("game/a.bat", 0o444 if UNDER_WINE else 0o555)
        mode = os.stat("game/a.bat").st_mode
        self.bmspack("connect", "game", preexec_fn=obey_permissions)
        self.assertEqual((OPTION.encode() in self.text("a.bat"), os.stat("game/a.bat").st_mode), (True, mode))

    @not_on_windows("POSIX permissions")
    def test_a_folder_that_cannot_be_written_is_an_error(self):
        self.require_permissions()
        before = self.game({"a.bat": PLAIN})
        os.chmod("game", 0o555)
        self.fails("connect", "game", saying="cannot write", preexec_fn=obey_permissions)
        self.assertEqual(self.tree("game"), before)

    def test_another_folder_is_left_alone(self):
        self.write("other", {"a.bat": PLAIN})
        self.fails("connect", "other", saying="not the game's folder")
        self.assertEqual(self.tree("other"), {"a.bat": PLAIN})
        self.game({})
        self.fails("connect", "game", saying="no launcher")


if __name__ == "__main__":
    if not Path(os.environ.get("BMSPACK_EXE", BMSPACK)).with_name("bmspack-agent.jar").exists():
        sys.exit(77)
    unittest.main()
