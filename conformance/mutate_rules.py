"""Breaks the shipped rules one at a time, and reports how many of the mutants `isomer verify` refutes.

Usage: mutate_rules.py [COUNT [SEED]]. It wants a release build in $ISOMER.

A mutant may well be true, as when a guard only keeps the e-graph small. So each survivor is verified again,
with another seed and five times the instances, for up to a minute. Then it is refuted ("missed"),
proved ("true") or "open". Where a dropped guard leaves that open, the rule is verified with the guard
negated, which is all that the mutant adds.
"""

import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tools import ISOMER, ROOT

RULE = re.compile(r"^ *((?:[a-z]+ )*)rule (\w+):[^;]*;", re.MULTILINE)
ARROW = re.compile(r"==>|<=>|=>")
NUMBER = re.compile(r"(?<![\w.])\d+(\.\d+)?(?!\w|\.\d)")
OP = re.compile(r"\b[a-z]+\.\w+(?=\()")
DECLARATION = re.compile(r"^op ([a-z]+\.\w+)(\([^)]*\)(?: \{[^}]*\})?)", re.MULTILINE)
STRICTER = {"equal": "", "stable": "equal ", "finite": "equal ", "rounding": "stable "}


@dataclass
class Mutant:
    kind: str
    file: Path
    rule: str
    start: int
    end: int
    instead: str


def guards(rule: str) -> Iterator[tuple[int, int]]:
    """The conjuncts of the `if` steps, outside all brackets."""
    depth, start = 0, None
    for token in re.finditer(r"[()\[\]{}]|&&|\b(?:if|let|then)\b|==>|<=>|=>", rule):
        depth += (token[0] in "([{") - (token[0] in ")]}")
        if depth > 0 or token[0] in ")]}":
            continue
        if start is not None and token[0] != "then":
            yield start, token.start()
        if ARROW.fullmatch(token[0]):
            return
        start = token.end() if token[0] == "if" or (token[0] == "&&" and start is not None) else None


def mutants(rng: random.Random) -> Iterator[Mutant]:
    sources = {path.relative_to(ROOT): path.read_text() for path in sorted(ROOT.glob("rules/**/*.rules"))}
    declared = (found for source in sources.values() for found in DECLARATION.findall(source))
    kinds = {op: (op.split(".")[0], ports) for op, ports in declared}
    for file, source in sources.items():
        for rule in RULE.finditer(source):
            changes = [("guard", *span, " true ") for span in guards(rule[0])]
            for number in NUMBER.finditer(rule[0]):
                other = float(number[0]) * 1.01 + (float(number[0]) == 0) if number[1] else int(number[0]) + 1
                changes.append(("constant", *number.span(), str(other)))
            for op in OP.finditer(rule[0]):
                if alike := [
                    name for name, kind in kinds.items() if kind == kinds.get(op[0]) and name != op[0]
                ]:
                    changes.append(("op", *op.span(), rng.choice(alike)))
            if loose := re.search(rf"\b({'|'.join(STRICTER)}) ", rule[0][: rule.end(1) - rule.start()]):
                changes.append(("class", *loose.span(), STRICTER[loose[1]]))
            for kind, start, end, instead in changes:
                yield Mutant(kind, file, rule[2], rule.start() + start, rule.start() + end, instead)


def verify(folder: Path, *flags: str) -> str:
    command = ["prlimit", "--cpu=60", ISOMER, "verify", "rules", *flags]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False).stdout


def is_caught(report: str) -> bool:
    return re.search(": FALSE|ILL-FORMED|NOT EXERCISED|NO MEANING", report) is not None


def is_proved(report: str) -> bool:
    return (
        re.search(r"^[1-9]\d* proved.*, 0 tested, 0 not exercised, 0 false$", report, re.MULTILINE)
        is not None
    )


def verify_changed(mutant: Mutant, instead: str, folder: Path, *flags: str) -> str:
    source = (ROOT / mutant.file).read_text()
    (folder / mutant.file).write_text(source[: mutant.start] + instead + source[mutant.end :])
    report = verify(folder, "--only", mutant.rule, *flags)
    (folder / mutant.file).write_text(source)
    return report


def outcome(mutant: Mutant, folder: Path) -> str:
    if not (first := verify_changed(mutant, mutant.instead, folder)):
        return "invalid"
    if is_caught(first):
        return "refuted" if re.search(": FALSE|ILL-FORMED", first) else "not exercised"
    closer = ["--seed", "1", "--instances", "1000"]
    reports = [first, verify_changed(mutant, mutant.instead, folder, *closer)]
    if mutant.kind == "guard" and not any(map(is_proved, reports)):
        guard = (ROOT / mutant.file).read_text()[mutant.start : mutant.end]
        reports.append(verify_changed(mutant, f" !({guard}) ", folder, *closer))
    if any(": FALSE" in report for report in reports):
        return "fails anyway" if is_caught(verify(folder, "--only", mutant.rule, *closer)) else "missed"
    return "true" if any(map(is_proved, reports)) else "open"


def main() -> None:
    count, seed = [*map(int, sys.argv[1:]), *(200, 0)[len(sys.argv) - 1 :]]
    rng = random.Random(seed)
    every = list(mutants(rng))
    tally: Counter[tuple[str, str]] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(ROOT / "rules", Path(folder, "rules"))
        for mutant in rng.sample(every, min(count, len(every))):
            verdict = outcome(mutant, Path(folder))
            tally[mutant.kind, verdict] += 1
            was = " ".join((ROOT / mutant.file).read_text()[mutant.start : mutant.end].split())
            print(
                f"{verdict}: {mutant.file} {mutant.rule}: `{was}` -> `{mutant.instead.strip()}`", flush=True
            )
    print(f"{tally.total()} of {len(every)} mutants")
    for (kind, verdict), number in sorted(tally.items()):
        print(f"{kind:9}{verdict:14}{number:4}")


if __name__ == "__main__":
    main()
