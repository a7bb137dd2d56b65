"""Swiss nights on five tables, with the broker, the host and the boxes killed at random.

python -m tests.tools.club_kills [--nights N] [--kills N] [--seed N]
"""

import argparse
import os
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.helpers.killed_club import Night

ROUNDS = 4


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nights", type=int, default=3)
    parser.add_argument("--kills", type=int, default=30, help="in each night")
    parser.add_argument("--seed", type=int, default=1, help="of the first night")
    args = parser.parse_args()
    os.environ["SDL_AUDIODRIVER"] = "dummy"
    for seed in range(args.seed, args.seed + args.nights):
        whistled = (0, ROUNDS, ROUNDS // 2)[seed % 3]
        with TemporaryDirectory() as folder, Night(Path(folder), seed, ROUNDS, args.kills, whistled) as night:
            night.play()
        kills = ", ".join(f"{count} of the {victim}" for victim, count in sorted(night.killed.items()))
        print(
            f"Night {seed}: {night.games} games, {whistled} of {ROUNDS} rounds on one whistle, "
            f"{night.undos.total()} undos, all right. Kills: {kills}.",
            flush=True,
        )


if __name__ == "__main__":
    main()
