"""Each `stepprof ...` of the README, the docs and --help goes through the real parser."""

import re
import tempfile
import unittest
from pathlib import Path

from pages import Shown, in_help, in_page, page_names
from product import SOURCE, commands, stepprof

# A value for each placeholder that the parser looks into. It takes any word for the others.
SAMPLES = {
    "A:B": "1:2",
    "COMMAND": "report",
    "COUNTER": "perf::TASK-CLOCK",
    "DIR": ".",
    "DURATION": "1s",
    "LIST": "1",
    "N": "2",
    "NAME=VALUE": "x=1",
    "PERCENT": "5%",
    "PORT": "8000",
    "SEL": "solve",
    "SIZE": "1MB",
}
LEFT_OUT = re.compile(r"\[(OPTIONS|RULES|--[a-z-]+ \.\.\.)\]")
OF_OTHER_PROGRAMS = {"--coverage", "--jobs", "--profile"}

# The parser reads the files of these options.
FILES = {
    "--contract": "version = 1\n[[stage]]\nphase = 'solve'\n"
                  "time = { centroid = '1 s', radius = '5%' }\n",
    "--machine": "flops_per_second = 1e9\n",
    "--rules": "var distanceFromCentroid(0, 9) { set triangle near(0, 0, 9); }\n"
               "var contract(0, 1) { set triangle kept(1, 1, 0); }\n"
               "if (distanceFromCentroid == near) { contract = kept; }\n",
    "--select": "[exclude]\nname = ['dot']\n",
}


def spelt_out(shown: Shown) -> list[list[str]]:
    """Command lines with all that a form has in brackets, and between them each alternative."""
    text = shown.text
    if shown.is_form():
        text = re.sub(r"[][]|\.\.\.", "", LEFT_OUT.sub("", text))
    choices = [word.split("|") for word in Shown("", 0, text).arguments()]
    return [
        [SAMPLES.get(word, word) for word in (each[turn % len(each)] for each in choices)]
        for turn in range(max(map(len, choices), default=0))
    ]


class Docs(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        for option, text in FILES.items():
            (self.folder / option[2:]).write_text(text, "utf-8")

    def complaints(self, shown: Shown) -> str:
        found = ""
        for words in spelt_out(shown):
            for at, word in enumerate(words[:-1]):
                if word.startswith("--") and (self.folder / word[2:]).is_file():
                    words[at + 1] = word[2:]
            message = stepprof("help", "--check", "--", *words, folder=self.folder).stderr
            # A sentence may name a command or an option, and leave out what they need.
            if shown.stands_alone or not re.search("is required|needs a value", message):
                found += message
        return found

    def test_the_parser_takes_every_command_that_is_shown(self) -> None:
        lines = in_help() + [shown for page in page_names() for shown in in_page(page)]
        self.assertGreater(sum(bool(shown.arguments()) for shown in lines), 180)
        for shown in {(shown.text, shown.stands_alone): shown for shown in lines}.values():
            with self.subTest(str(shown)):
                self.assertEqual(self.complaints(shown), "")

    def test_a_wrong_command_would_be_found(self) -> None:
        for text in (
            "stepprof report RUN [--flatt]",
            "stepprof comm RUN [--by site|colour]",
            "stepprof reprot base",
            "stepprof report --flat",
            "mpirun -np 4 stepprof run --every soon -- ./solver",
        ):
            self.assertNotEqual(self.complaints(Shown("", 0, text)), "", text)

    def test_a_flag_that_a_sentence_names_exists(self) -> None:
        known = {option.name for command in commands() for option in command.options}
        families = {name.rsplit("-", 1)[0] + "-*" for name in known}
        for page in page_names():
            named = re.findall(r"`(--[a-z][a-z*-]+)[ `]", (SOURCE / page).read_text("utf-8"))
            self.assertEqual(set(named) - known - families - OF_OTHER_PROGRAMS, set(), page)


if __name__ == "__main__":
    unittest.main()
