"""The manual pages that the build has written."""

import subprocess
import unittest
from pathlib import Path

from product import BUILD, ENVIRONMENT, Command, commands

PAGES = BUILD / "share/man/man1"


def page_of(command: Command) -> Path:
    return PAGES / (command.name.replace(" ", "-") + ".1")


class Manual(unittest.TestCase):
    def test_there_is_a_page_for_each_command_and_no_other(self) -> None:
        self.assertEqual(set(PAGES.iterdir()), {page_of(command) for command in commands()})

    def test_a_page_has_all_of_the_help_and_groff_does_not_warn(self) -> None:
        for command in commands():
            with self.subTest(command.name):
                result = subprocess.run(
                    ["groff", "-man", "-ww", "-Tutf8", "-P-cbou", page_of(command)],
                    capture_output=True, encoding="utf-8", check=True,
                )
                self.assertEqual(result.stderr, "")
                text = " ".join(result.stdout.split())
                for option in command.options:
                    self.assertIn(f"{option.name} {option.value}".strip(), text)
                    self.assertIn(option.help, text)
                for example in command.examples:
                    self.assertIn(example, text)

    def test_the_first_page_leads_to_the_others(self) -> None:
        text = subprocess.check_output(
            ["man", "-M", PAGES.parent, "stepprof"], env=ENVIRONMENT, encoding="utf-8"
        )
        for command in commands():
            if len(command.words) == 1:
                self.assertIn(f"stepprof-{command.words[0]}(1)", text)

    def test_apropos_can_read_each_name(self) -> None:
        names = subprocess.check_output(["lexgrog", *PAGES.iterdir()], encoding="utf-8")
        for command in commands():
            self.assertIn(f'"{page_of(command).stem} - ', names)


if __name__ == "__main__":
    unittest.main()
