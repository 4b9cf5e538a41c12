"""`validate` and `approval` as steps in CI: an exit status, and a JUnit file."""

import argparse
import re
import sys
from pathlib import Path

from meshcue.client import flags
from meshcue.client.transport import Json
from meshcue.contract.errors import Code, MeshCueError

_FAILING = {"fail": ("fail",), "warn": ("warn", "fail")}
# Part names reach the report, and XML cannot hold these even as references.
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def add_options(parser: flags.Parser) -> None:
    parser.add_argument("--fail-on", choices=("warn", "fail"), help="exit with status 1 on this verdict or a worse one")
    parser.add_argument("--junit", type=Path, metavar="FILE", help="also write the report as JUnit XML")


def refuse_unwatched(options: argparse.Namespace, arguments: Json) -> None:
    if arguments.get("background") and (options.fail_on or options.junit):
        raise MeshCueError(Code.INVALID_INPUT, "--fail-on and --junit need the report.", "Leave out --background.")


def write_junit(options: argparse.Namespace, report: Json) -> None:
    if not options.junit:
        return
    try:
        options.junit.parent.mkdir(parents=True, exist_ok=True)
        options.junit.write_text(junit(report, options.fail_on or "fail"), encoding="utf-8")
    except OSError as error:
        cause = f"{options.junit} cannot be written: {error.strerror}."
        raise MeshCueError(Code.INVALID_INPUT, cause, "Name another file.") from None


def exit_if_failed(options: argparse.Namespace, report: Json) -> None:
    if options.fail_on and report["verdict"] in _FAILING[options.fail_on]:
        sys.exit(1)


def exit_unless_approved(answer: Json) -> None:
    if answer["state"] != "approved":
        sys.exit(1)


def junit(report: Json, fail_on: str) -> str:
    from xml.etree import ElementTree

    suites, name = ElementTree.Element("testsuites"), f"meshcue.{report['profile']}"
    suite = ElementTree.SubElement(suites, "testsuite", name=name, tests=str(len(report["checks"])))
    for check in report["checks"]:
        case = ElementTree.SubElement(suite, "testcase", classname=name, name=check["id"])
        places = [f"{place['part']} at {place['point']}" for place in check.get("places", [])]
        details = "\n".join(filter(None, [check["message"], *places, check.get("next")]))
        if check["status"] in _FAILING[fail_on]:
            ElementTree.SubElement(case, "failure", type=check["status"], message=check["message"]).text = details
        elif check["status"] == "skip":
            tag = "error" if check.get("unfinished") and fail_on == "warn" else "skipped"
            ElementTree.SubElement(case, tag, message=check["message"])
        elif check["status"] != "pass":
            ElementTree.SubElement(case, "system-out").text = f"{check['status']}: {details}"
    for attribute, tag in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        suite.set(attribute, str(len(suite.findall(f"testcase/{tag}"))))
    ElementTree.indent(suites)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + _NOT_XML.sub("", ElementTree.tostring(suites, "unicode")) + "\n"
