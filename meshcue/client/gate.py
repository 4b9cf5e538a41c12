"""`validate` and `approval` as steps in CI: an exit status, a JUnit file, and a summary for the terminal."""

import argparse
import re
import sys
from pathlib import Path

from meshcue.client import flags
from meshcue.client.printing import diagnostic_line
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


def summary(report: Json) -> str:
    """Each fault in full, the rest in a line, and the verdict last, where a terminal shows it."""
    lines = [diagnostic_line(entry) for entry in report.get("diagnostics", [])]
    quiet: dict[str, list[str]] = {"pass": [], "skip": []}
    for check in report["checks"]:
        if check["status"] in quiet and not check.get("unfinished"):
            quiet[check["status"]].append(check["id"])
        else:
            first, *rest = _details(check)
            lines += [f"{check['status']:5}{check['id']:9}{first}", *(f"{'':14}{line}" for line in rest)]
    since = report.get("since", {})
    lists = {
        "Skipped": quiet["skip"],
        f"New since {since.get('version')}": since.get("new"),
        "Mended": since.get("mended"),
        "Pictures": [picture["path"] for picture in report.get("pictures", [])],
    }
    lines += [f"{title}: {', '.join(entries)}" for title, entries in lists.items() if entries]
    subject = ", ".join(filter(None, (report["profile"], report.get("version"))))
    return "\n".join([*lines, f"Verdict: {report['verdict']} ({subject}). Checks passed: {len(quiet['pass'])}."])


def _details(check: Json) -> list[str]:
    limit = f" (limit {check['limit']:g} {check.get('unit', '')}".rstrip() + ")" if "limit" in check else ""
    places = [
        " and ".join(filter(None, (place["part"], place.get("other_part"))))
        + f" at {place['point']}"
        + (f", better with bed face {place['bed_face']}" if "bed_face" in place else "")
        for place in check.get("places", [])
    ]
    return list(filter(None, [check["message"] + limit, *places, check.get("next")]))


def junit(report: Json, fail_on: str) -> str:
    from xml.etree import ElementTree

    suites, name = ElementTree.Element("testsuites"), f"meshcue.{report['profile']}"
    suite = ElementTree.SubElement(suites, "testsuite", name=name, tests=str(len(report["checks"])))
    for check in report["checks"]:
        case = ElementTree.SubElement(suite, "testcase", classname=name, name=check["id"])
        details = "\n".join(_details(check))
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
