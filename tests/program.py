"""`desktop-agent` on the tests' clock, for tests that need it in a process of its own."""

from desktop_agent import cli
from tests import wall_clock

if __name__ == "__main__":
    wall_clock.pin()
    cli.main()
