"""Compiles the functions that docs/runtime.md shows. Usage: manual_test.py COMPILER PROJECT"""

import re
import subprocess
import sys
import unittest
from pathlib import Path

COMPILER, PROJECT = sys.argv[1], Path(sys.argv[2])
HEADERS = "#include <bmspack/bmspack.h>\n#include <math.h>\n#include <stdio.h>\n"


class Manual(unittest.TestCase):
    def test_each_example_compiles_without_a_warning(self):
        blocks = re.findall(r"^```c\n(.*?)^```", (PROJECT / "docs/runtime.md").read_text(), re.MULTILINE | re.DOTALL)
        examples = [block for block in blocks if "int main(" not in block]
        self.assertGreater(len(examples), 5)
        folders = [f"-I{PROJECT / layer / 'include'}" for layer in ("chunkspec", "runtime")]
        command = [COMPILER, "-std=c11", "-Wall", "-Wextra", "-Werror", "-fsyntax-only", *folders, "-xc", "-"]
        for example in examples:
            result = subprocess.run(command, input=HEADERS + example, text=True, capture_output=True)
            self.assertEqual(result.returncode, 0, result.stderr)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
