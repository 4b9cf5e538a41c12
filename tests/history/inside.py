"""Running a function where Django is set up, which happens once a process and for one data folder."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from meshcue import data_folder
from meshcue.home import Home


def in_django(home, function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_call, Path(home), function, arguments).result()


def _call(path, function, arguments):
    home = Home(path)
    home.create()
    data_folder.start_django(home)
    return function(home, *arguments)
