"""Measure the hiding of secrets. docs/reference/figures.md gives the method.

python -m tests.benchmarks.secrets [--misses] [--ordinary FILE…]
"""

import argparse
import json
from pathlib import Path

from desktop_agent.language import secrets
from tests.benchmarks.secrets.cases import cases, is_right


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--misses", action="store_true", help="show the tuning cases that went wrong")
    parser.add_argument("--ordinary", nargs="+", type=Path, default=[], help="JSON lines with a `text` each")
    args = parser.parse_args()
    for name in ("tuning", "held-out", "held-out-languages"):
        for label, secret in (("hidden", True), ("left readable", False)):
            some = [case for case in cases(name) if bool(case.secrets) == secret]
            wrong = [case for case in some if not is_right(case, secrets.mask(case.text))]
            print(f"{name}: {len(some) - len(wrong)} of {len(some)} {label}")
            for case in wrong if args.misses and name == "tuning" else ():
                print("   ", repr(secrets.mask(case.text)))
    for file in args.ordinary:
        texts = [json.loads(line)["text"] for line in file.read_text(encoding="utf-8").splitlines()]
        print(f"{file.name}: something is hidden in {sum(map(secrets.has_secret, texts))} of {len(texts)}")


if __name__ == "__main__":
    main()
