"""The `reseed` command."""

import sys

from ._core import command_line


def main() -> None:
    sys.exit(command_line(sys.argv[1:]))


if __name__ == "__main__":
    main()
