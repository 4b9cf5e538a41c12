"""One reader a format, each with `read(source) -> Scene`. The table is `meshcue.contract.files.formats`."""
