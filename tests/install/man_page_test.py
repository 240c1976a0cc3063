"""The man page has the commands and options that the help has. Usage: man_page_test.py BMSPACK MAN_PAGE"""

import re
import subprocess
import sys
import unittest
from pathlib import Path

BMSPACK = sys.argv[1]
PAGE = Path(sys.argv[2]).read_text().replace("\\-", "-")


def help_of(*command):
    return subprocess.run([BMSPACK, *command, "--help"], check=True, capture_output=True, text=True).stdout


def options_in_help(command):
    """Each as it is listed: "-o, --output" or "--raw"."""
    return re.findall(r"^ +((?:-\w, )?--[\w-]+)", help_of(command), re.M)


COMMANDS = re.findall(r"^  bmspack ([a-z]+) ", help_of(), re.M)


class ManPage(unittest.TestCase):
    def test_has_each_command(self):
        self.assertIn("pack", COMMANDS)
        self.assertEqual(re.findall(r'^\.SS "(\w+)', PAGE, re.M), COMMANDS)

    def test_lists_each_commands_options(self):
        for command in COMMANDS:
            with self.subTest(command):
                listed = re.search(rf'^\.SS "{command}\b.*?^Options:(.*?)^\.S', PAGE, re.M | re.S)[1]
                self.assertCountEqual(
                    re.findall(r"--[\w-]+", listed) + ["--help"],
                    [option.split()[-1] for option in options_in_help(command)],
                )

    def test_describes_each_option(self):
        in_help = {option for command in COMMANDS for option in options_in_help(command)}
        described = re.findall(r'^\.TP\n\.BI? "?((?:-\w, )?--[\w-]+)', PAGE, re.M)
        self.assertCountEqual(described, in_help | {"--version", "--completion"})


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
