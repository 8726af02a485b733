"""All commands share their flags, units and wording."""

import re
import unittest
from collections import defaultdict

from product import SOURCE, Command, Option, commands, stepprof

# What each unit has to take, and one thing that it must not.
UNITS = {
    "DURATION": (["250ms", "1.5min", "2"], "5%"),
    "PERCENT": (["5%", "5"], "5s"),
    "SIZE": (["64MB", "1.5 MiB"], "5s"),
    "N": (["3"], "1.5"),
}
PATHS = {"FILE", "DIR", "PATH"}


def choices(option: Option) -> list[str]:
    return [word for word in re.split("[|,]", option.value) if word and word == word.lower()]


def kind_of_value(option: Option) -> str:
    """Commands differ in the choices that they offer, and in whether they write a file."""
    if option.value.split(".")[0] in PATHS:
        return "a path"
    return "a choice" if choices(option) else option.value


def meaning(option: Option) -> str:
    """What follows is the command's own detail, or the option's variable."""
    return re.split(r";| \[", option.help)[0]


def complaint(command: Command, option: Option, value: str) -> str:
    """What the parser has against the value. It reads values before it misses an operand."""
    message = stepprof("help", "--check", *command.words, option.name, value).stderr
    return message if option.name in message else ""


class Flags(unittest.TestCase):
    def setUp(self) -> None:
        self.uses = [(command, option) for command in commands() for option in command.options]
        self.assertGreater(len(self.uses), 200)

    def test_a_shared_flag_has_one_letter_value_and_meaning(self) -> None:
        forms: dict[str, dict[tuple[str, ...], str]] = defaultdict(dict)
        for command, option in self.uses:
            forms[option.name][option.letter, kind_of_value(option), meaning(option)] = command.name
        for name, found in forms.items():
            with self.subTest(name):
                self.assertEqual(len(found), 1, f"its help must agree up to the first ';': {found}")

    def test_a_letter_stands_for_one_flag(self) -> None:
        pairs = {(option.letter, option.name) for _, option in self.uses if option.letter}
        self.assertEqual(len(pairs), len(dict(pairs)), pairs)

    def test_a_unit_is_read_in_one_way(self) -> None:
        for command, option in self.uses:
            for unit in UNITS.keys() & option.value.split("|"):
                good, bad = UNITS[unit]
                with self.subTest(f"{command.name} {option.name}"):
                    for value in good:
                        self.assertEqual(complaint(command, option, value), "")
                    self.assertIn(bad, complaint(command, option, bad))

    def test_each_choice_that_is_offered_is_taken(self) -> None:
        for option, command in {option: command for command, option in self.uses}.items():
            for choice in choices(option):
                with self.subTest(f"{command.name} {option.name} {choice}"):
                    self.assertEqual(complaint(command, option, choice), "")

    def test_help_is_written_in_one_style(self) -> None:
        for command, option in self.uses:
            with self.subTest(f"{command.name} {option.name}"):
                self.assertRegex(option.name, r"^--[a-z]+(-[a-z]+)*$")
                self.assertFalse(option.help.endswith("."))

    def test_each_command_gives_examples_of_itself(self) -> None:
        for command in commands():
            with self.subTest(command.name):
                self.assertTrue(command.examples)
                for example in command.examples:
                    self.assertIn(command.name, example)

    def test_the_docs_have_each_command_and_flag(self) -> None:
        docs = "".join(
            (SOURCE / "docs" / name).read_text("utf-8") for name in ("commands.md", "recording.md")
        )
        for command, option in self.uses:
            with self.subTest(f"{command.name} {option.name}"):
                self.assertTrue(not command.words or f"\n## {command.words[0]}\n" in docs)
                self.assertTrue(re.search(option.name + r"(?![\w-])", docs))


class Help(unittest.TestCase):
    def test_help_and_the_flag_say_the_same(self) -> None:
        for words in map(str.split, ("", "contract", "contract check", "run")):
            self.assertEqual(stepprof("help", *words).stdout, stepprof(*words, "--help").stdout)

    def test_neither_help_nor_its_check_runs_the_command(self) -> None:
        for words in (["help"], ["help", "--check"]):
            result = stepprof(*words, "run", "--enable", "0", "--", "sh", "-c", "exit 7")
            self.assertEqual(result.returncode, 0)

    def test_the_check_names_what_is_wrong(self) -> None:
        for words, cause in {
            "reprot base": "did you mean report?",
            "report": "RUN is required",
            "report base --flta": "--flta",
            "run --every soon -- ./solver": "--every: 'soon'",
        }.items():
            result = stepprof("help", "--check", *words.split())
            self.assertEqual(result.returncode, 2)
            self.assertIn(cause, result.stderr)


if __name__ == "__main__":
    unittest.main()
