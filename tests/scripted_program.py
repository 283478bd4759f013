"""`desktop-agent` on the scripted models, for tests that need it in a process of its own."""

from desktop_agent import cli, paths
from desktop_agent.cli.options import Options
from tests import wall_clock
from tests.scripted import open_scripted

if __name__ == "__main__":
    wall_clock.pin()
    Options.open = lambda options: open_scripted(paths.data_dir(options.data_dir), space=options.space)
    cli.main()
