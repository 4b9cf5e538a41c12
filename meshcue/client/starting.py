"""Starting quickly. Nearly all of a command's time goes into importing, which these steps cut by a third."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def loading() -> Iterator[None]:
    """Around imports. What they make lasts, so the collector need not look it over: not now, later or at exit."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.freeze()
            gc.enable()


def skip_pydantic_plugins() -> None:
    """Looking for them reads the metadata of every installed package."""
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")


def skip_descriptions() -> None:
    """For a process that shows no field's description, before it imports the contract. Each is parsed from source."""
    from meshcue.contract.message import Message

    Message.model_config["use_attribute_docstrings"] = False
