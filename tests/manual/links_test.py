"""Every link of the manual leads to a file and a heading, and so does every page that the code names."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FOLDERS = ("chunkspec", "cmake", "docs", "packer", "runtime", "samples", "tests")
FILES = [*ROOT.glob("*.md"), ROOT / "dev", *(p for f in FOLDERS for p in (ROOT / f).rglob("*") if p.is_file())]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.M | re.S)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(base, link):
    name, _, anchor = link.partition("#")
    target = base.parent / name if name else base
    return target.exists() and (not anchor or anchor in anchors(target))


class Links(unittest.TestCase):
    def test_each_link_of_a_page_resolves(self):
        links = [
            (page, link)
            for page in FILES
            if page.suffix == ".md"
            for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose(page))
        ]
        self.assertTrue(links)
        self.assertEqual([f"{page}: {link}" for page, link in links if not leads_somewhere(page, link)], [])

    def test_each_page_that_any_file_names_exists(self):
        names = [
            (file, name.decode())
            for file in FILES
            for name in re.findall(rb"docs/[\w-]+\.md[#\w-]*", file.read_bytes())
        ]
        self.assertTrue(names)
        self.assertEqual([f"{file}: {name}" for file, name in names if not leads_somewhere(ROOT / "dev", name)], [])

    def test_the_readme_lists_every_page(self):
        listed = set(re.findall(r"^\| \[docs/([\w-]+\.md)\]", prose(ROOT / "README.md"), re.M))
        self.assertEqual(listed, {page.name for page in (ROOT / "docs").glob("*.md")})


if __name__ == "__main__":
    unittest.main()
