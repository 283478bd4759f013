"""`desktop-agent` on the scripted models, for tests that need it in a process of its own."""

from desktop_agent import cli, paths
from desktop_agent.cli.options import Options
from desktop_agent.keys import Keyring
from tests import wall_clock
from tests.scripted import open_scripted


def open_assistant(options):
    with Keyring(options.key()):
        return open_scripted(paths.data_dir(options.data_dir), space=options.space)


if __name__ == "__main__":
    wall_clock.pin()
    Options.open = open_assistant
    cli.main()
