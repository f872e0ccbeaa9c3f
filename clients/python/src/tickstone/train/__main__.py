"""`python -m tickstone.train run FILE` trains a policy, and `evaluate FILE` measures one."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

try:
    from tickstone.env.batch import THREADS_MAX
    from tickstone.train.evaluation import evaluate
    from tickstone.train.recipe import LADDER_SEATS, Recipe
    from tickstone.train.training import train
    from tickstone.train.weights import Weights
except ModuleNotFoundError as missing:
    sys.exit(f"{missing}: install the package with its `train` extra")

STEPS_MAX = 10**12
DUELS_MAX = 10**9
SEED_MAX = 2**63 - 1
INTERRUPTED = 130


def whole_number(least: int, most: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not least <= int(text) <= most:
            raise argparse.ArgumentTypeError(f"must be from {least} to {most}, not {text}")
        return int(text)

    return number


def run(options: argparse.Namespace) -> None:
    if options.file.is_dir():
        raise ValueError(f"{options.file} is a folder: name the weights file")
    if options.file.exists() and not options.replace:
        raise ValueError(f"{options.file} exists: choose another name, or add --replace")
    try:
        from tickstone.train.learner import TorchLearner
    except ModuleNotFoundError as error:
        raise ValueError(f"{error}: install the package with its `train` extra") from None
    seats = dict.fromkeys(options.kit_set, LADDER_SEATS) or Recipe().seats
    recipe = Recipe(options.steps, options.seed, seats=seats)
    train(options.file, recipe, TorchLearner(recipe, options.threads), options.content, options.threads)


def measure(options: argparse.Namespace) -> None:
    policy = Weights(options.file, options.seed)
    outcomes = evaluate(
        policy, options.opponent, options.kit_set, options.duels, options.seed, options.content
    )
    print(
        f"Won {outcomes['win']} of {options.duels} duels ({outcomes['win'] / options.duels:.1%}) against "
        f"{options.opponent}, lost {outcomes['loss']} and drew {outcomes['draw']}"
    )


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m tickstone.train")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    running = commands.add_parser("run", help="train a policy from nothing")
    measuring = commands.add_parser("evaluate", help="fight a built-in bot with a trained policy")
    for command, action in ((running, run), (measuring, measure)):
        command.set_defaults(action=action)
        command.add_argument("file", type=Path, metavar="FILE", help="the weights file")
        command.add_argument(
            "--content",
            action="append",
            default=[],
            metavar="DIR",
            help="a folder to lay over the shipped content; may be repeated",
        )
        command.add_argument(
            "--seed", type=whole_number(0, SEED_MAX), default=Recipe.seed, help="default: %(default)s"
        )

    add = running.add_argument
    add("--steps", type=whole_number(1, STEPS_MAX), default=Recipe.steps, help="ticks to play (%(default)s)")
    add(
        "--kit-set", action="append", default=[], metavar="ID", help="train in this set only; may be repeated"
    )
    add("--threads", type=whole_number(1, THREADS_MAX), default=1, help="default: %(default)s")
    add("--replace", action="store_true", help="write over FILE if it exists")

    add = measuring.add_argument
    add("--opponent", default="ladder6", metavar="BOT", help="default: %(default)s")
    add("--kit-set", default="pvp", metavar="ID", help="default: %(default)s")
    add("--duels", type=whole_number(1, DUELS_MAX), default=1000, help="default: %(default)s")
    return parser


def main(arguments: list[str] | None = None) -> int:
    options = make_parser().parse_args(arguments)
    try:
        options.action(options)
    except (ValueError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED
    return 0


if __name__ == "__main__":
    sys.exit(main())
