"""The shells' completion offers what the help lists."""

import os
import pty
import re
import shutil
import subprocess
import unittest
from pathlib import Path

from harness import CommandTest


class CompletionTest(CommandTest):
    def commands(self):
        return re.findall(r"(?m)^  bmspack ([a-z]+) ", self.bmspack("--help").out)

    def options(self, command):
        return re.findall(r"(?m)^  (?:-\w,|   ) (--[a-z-]+)", self.bmspack(command, "--help").out)

    def bash_offers(self, *words):
        script = self.bmspack("--completion", "bash").out
        script += 'COMP_WORDS=(bmspack "$@"); COMP_CWORD=$#; _bmspack; printf "%s\\n" "${COMPREPLY[@]}"'
        return subprocess.run(["bash", "-c", script, "bash", *words], capture_output=True, text=True).stdout.split()

    def zsh_completes(self, *lines):
        """Types each line and a tab into a real zsh, and gives what the lines have become."""
        Path("_bmspack").write_text(self.bmspack("--completion", "zsh").out)
        setup = 'fpath+=$PWD; autoload compinit; compinit -u -D; bmspack() { print -r -- "$@" >>completed }'
        Path(".zshrc").write_text(setup)
        keyboard, terminal = pty.openpty()
        environment = {**os.environ, "ZDOTDIR": os.getcwd(), "TERM": "xterm"}
        streams = {"stdin": terminal, "stdout": terminal, "stderr": terminal}
        with subprocess.Popen(["zsh", "-d", "-i"], env=environment, start_new_session=True, **streams):
            os.close(terminal)
            with open(keyboard, "r+b", buffering=0) as screen:
                for line in [*(f"bmspack {line}\t" for line in lines), "exit"]:
                    # The line editor turns on bracketed paste when it is ready for a line.
                    shown = b""
                    while not shown.endswith(b"\x1b[?2004h"):
                        shown += screen.read(1)
                    screen.write(f"{line}\n".encode())
                with self.assertRaises(OSError):
                    screen.readall()
        return Path("completed").read_text().splitlines()

    def test_bash_offers_commands_and_each_one_its_options(self):
        self.assertEqual(self.bash_offers(""), self.commands())
        for command in self.commands():
            self.assertEqual(self.bash_offers(command, "x", "--"), self.options(command))
        self.assertEqual(self.bash_offers("song", "--pro"), ["--profile"])
        self.assertEqual(self.bash_offers("song", "--profile", "i"), ["instant"])
        self.assertEqual(self.bash_offers("song", "--layout", "=", "l"), ["linear"])

    @unittest.skipUnless(shutil.which("zsh"), "zsh is not installed")
    def test_zsh_completes_commands_options_values_and_files(self):
        Path("library.ck").touch()
        completed = self.zsh_completes("mou", "find x --dup", "song --profile i", "add libr", "mount --fo", "list --zi")
        expected = ["mount", "find x --duplicates", "song --profile instant", "add library.ck", "mount --foreground"]
        self.assertEqual(completed, [*expected, "list --zi"])

    def test_another_shell_is_refused(self):
        self.fails("--completion", "fish", saying="bash or zsh", status=2)


if __name__ == "__main__":
    unittest.main()
