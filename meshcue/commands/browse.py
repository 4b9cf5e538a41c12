"""Open your projects in the browser, signed in."""

from argparse import Namespace

from meshcue.client import config
from meshcue.client.desktop import open_in_browser
from meshcue.client.flags import Parser
from meshcue.client.printing import Printer
from meshcue.client.session import Session


def parser() -> Parser:
    made = Parser("", __doc__)
    made.add_argument("--no-browser", action="store_true", help="only print the link")
    config.add_options(made)
    return made


def run(options: Namespace, printer: Printer) -> None:
    chosen = config.Config.resolve(options)
    url = (
        chosen.url or Session(config.Config(chosen.home, chosen.workspace)).request("POST", "/local/link", {})[1]["url"]
    )
    if not options.no_browser:
        open_in_browser(url)
    printer.answer({"url": url}, f"Your projects: {url}")
