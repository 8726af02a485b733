"""Finds the commands that the README, the docs and --help show."""

import re
import shlex
from dataclasses import dataclass
from typing import Iterator

from product import SOURCE, commands

PROMPT = re.compile(r"\w*\$ +")
CALL = re.compile(r"(?:^| )stepprof (?=[a-z-])")


@dataclass(frozen=True)
class Shown:
    """A line for the shell, or a form of a command with placeholders."""

    page: str  # Or the command whose help has it.
    number: int
    text: str
    stands_alone: bool = True  # Rather than in a sentence, which may name only a part of it.
    is_in_script: bool = False

    def __str__(self) -> str:
        return f"{self.page}:{self.number}: {self.text}"

    def arguments(self) -> list[str]:
        """The words after "stepprof", up to a pipe or a redirection. Empty if it is not called."""
        words = shlex.split(self.text, comments=True) if CALL.search(self.text) else []
        rest = words[words.index("stepprof") + 1:] if "stepprof" in words else []
        ends = [at for at, word in enumerate(rest) if word.startswith(("|", ">", "&", ";"))]
        return rest[: min(ends, default=len(rest))]

    def is_form(self) -> bool:
        return bool(re.search(r"\[|\w\|\w| (?!MPI_|PAPI_)[A-Z]{3,}(?![\w=-])", self.text))


def _in_fence(page: str, language: str, lines: list[tuple[int, str]]) -> Iterator[Shown]:
    """A block of `sh` is all commands. In another, they follow a prompt."""
    is_script = bool(lines) and lines[0][1].startswith("#!")
    for number, line in lines:
        if language == "sh" or (not language and PROMPT.match(line)):
            yield Shown(page, number, line, is_in_script=is_script)


def _in_text(page: str, number: int, line: str) -> Iterator[Shown]:
    if line.startswith("    ") and "stepprof" in line and not line.startswith("    stepprof:"):
        yield Shown(page, number, line.strip())
    elif re.match(r" {5,}\[-", line):
        yield Shown(page, number, line.strip(), stands_alone=False)
    for span in re.finditer(r"(\| )?`([^`]+)`( \|)?", line):
        if CALL.search(span[2]):
            is_cell = bool(span[1] and span[3]) and " -- " in span[2]
            yield Shown(page, number, span[2].replace("\\|", "|"), stands_alone=is_cell)


def in_page(page: str) -> list[Shown]:
    found: list[Shown] = []
    language = None
    block: list[tuple[int, str]] = []
    for number, line in enumerate((SOURCE / page).read_text("utf-8").splitlines(), 1):
        if line.startswith("```") and language is None:
            language, block = line[3:], []
        elif line.startswith("```"):
            found += _in_fence(page, language or "", block)
            language = None
        elif language is not None:
            block.append((number, line))
        else:
            found += _in_text(page, number, line)
    lines: list[Shown] = []
    for shown in found:
        prompt = PROMPT.match(shown.text)
        text = shown.text[prompt.end():] if prompt else shown.text
        if text.startswith("[-"):  # A form goes on.
            shown = lines.pop()
            text = f"{shown.text} {text}"
        lines.append(Shown(page, shown.number, text, shown.stands_alone, shown.is_in_script))
    return lines


def page_names() -> list[str]:
    return ["README.md", *sorted(f"docs/{page.name}" for page in SOURCE.glob("docs/*.md"))]


def in_help() -> list[Shown]:
    return [
        Shown(f"{command.name} --help", number, example)
        for command in commands()
        for number, example in enumerate(command.examples, 1)
    ]
