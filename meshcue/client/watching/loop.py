"""Build and publish at each save, and preview proposals in between."""

import math
import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from meshcue.client.building import Recipe, is_code
from meshcue.client.client import Client
from meshcue.client.desktop_client import DesktopClient
from meshcue.client.printing import Printer, diagnostic_line
from meshcue.client.session import Session
from meshcue.client.source_root import SourceRoot
from meshcue.client.transport import Json, UnreachableError
from meshcue.client.uploading import Known, Uploaded, build_and_upload
from meshcue.client.watching.files import Files, stamp
from meshcue.client.watching.proposals import Proposals
from meshcue.client.watching.rebuilding import Outputs, rebuild
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.notices import Notice
from meshcue.contract.sources import Proposal

# Seconds. An editor writes code at once; an exporter may pause in the middle of a model.
_QUIET_CODE, _QUIET_MODEL = 0.02, 0.12
# A file that fails may only be half written, so its error is held back this long.
_DOUBT = 0.3
_LOOK = 0.5
_RETRY = 1
_SLOW_BUILD = 0.5
# The server may clear away an upload that no version holds.
_TRUST_UPLOADS = 600
_FATAL = {Code.UNAUTHENTICATED, Code.FORBIDDEN, Code.RESUME_REQUIRED, Code.COMPILER_MISSING, Code.SERVER_RELEASE}


class _OvertakenError(Exception):
    """A newer save makes this build pointless."""


@dataclass
class Watch:
    session: Session
    printer: Printer
    recipe: Recipe
    fields: Json
    """Of `open`, for every version."""
    first: Json
    """For the first one only: `resume`, `browser` and `host`."""
    command: str | None = None
    triggers: set[Path] = field(default_factory=set)

    def __post_init__(self) -> None:
        self._wake = threading.Event()
        self._files = Files(self._wake)
        self._client = Client(self.session, patience=math.inf)
        self._proposals: Proposals | None = None
        self._version: str | None = None
        self._error: Json | None = None
        self._known: Known = {}
        self._known_since = time.monotonic()
        self._outputs = Outputs(self.triggers)
        self._must_run = bool(self.command)
        self._unwritten: list[Path] = []
        self._is_lost = False

    def run(self) -> None:
        self.session.connect()
        self._files.follow(self.triggers or set(self.recipe.models), time.time_ns())
        is_due = True
        try:
            while True:
                self._wake.clear()
                if self._files.changed():
                    is_code_only = self.command or all(map(is_code, self.recipe.models))
                    self._files.settle(_QUIET_CODE if is_code_only else _QUIET_MODEL)
                    is_due, self._must_run = True, bool(self.command)
                if is_due:
                    is_due = not self._attempt(self._save)
                elif self._proposals and (proposal := self._proposals.waiting):
                    self._attempt(partial(self._preview, proposal))
                    # One that was not built comes back, if it is still for the latest version.
                    self._proposals.dealt_with()
                elif self._proposals and self._proposals.unwatched:
                    self._proposals.unwatched = False
                    with suppress(MeshCueError):
                        self._report("failed" if self._error else "idle", error=self._error)
                else:
                    self._wake.wait(_LOOK)
        finally:
            self._files.close()
            self.session.close()
            self.session.may_start_server = False
            if self._version:
                with suppress(MeshCueError):
                    self._report("stopped")

    def _attempt(self, step: Callable[[], None]) -> bool:
        """False if it must be done again."""
        try:
            if self._is_lost:
                # Nothing is compiled again until the server is back.
                self.session.connect()
            step()
        except _OvertakenError:
            return False
        except UnreachableError as error:
            if not self._is_lost:
                self.printer.failure(MeshCueError.of(error.problem, next="Trying again every second.").failure.wire())
            self._is_lost, self._known = True, {}
            time.sleep(_RETRY)
            return False
        self._is_lost = False
        return True

    def _save(self) -> None:
        started, is_told = time.monotonic(), False

        def tick(progress: str) -> None:
            nonlocal is_told
            self.printer.progress(progress)
            if not is_told and time.monotonic() - started > _SLOW_BUILD:
                is_told = True
                with suppress(MeshCueError):
                    self._report("building")

        try:
            if self.command and self._must_run:
                self._run_command(self.command, tick)
            uploaded = self._build(self.recipe, tick)
            resume = {"resume": True} if self.first.get("resume") else {}
            answer = self._client.call("open", self.fields | uploaded.fields | resume | {"autosave": True})
        except MeshCueError as error:
            self._failed(error)
            return
        uploaded.add_to(answer)
        # A tool such as make rightly leaves a model alone, so this is no error.
        for model in () if answer["reused"] else self._unwritten:
            message = f"The --run command did not write {model.name}, so this is the file that was there before."
            answer["notices"].append(Notice(code="NOT_REBUILT", message=message).wire())
        self._version, self._error = answer["version"]["name"], None
        self._announce(answer)

    def _run_command(self, command: str, tick: Callable[[str], None]) -> None:
        before = {model: stamp(model) for model in self.recipe.models if not is_code(model)}
        try:
            rebuild(command, SourceRoot.of(min(self.triggers), self.session.config.workspace), tick)
            self._must_run = False
            self._unwritten = [model for model in before if stamp(model) == before[model]]
        finally:
            self._files.accept(self._outputs.among(self._files.changed(), succeeded=not self._must_run))

    def _build(self, recipe: Recipe, tick: Callable[[str], None]) -> Uploaded:
        def check(progress: str) -> None:
            if self._files.changed():
                raise _OvertakenError
            tick(progress)

        if time.monotonic() - self._known_since > _TRUST_UPLOADS:
            self._known, self._known_since = {}, time.monotonic()
        # A failed or proposed build may read fewer files than matter.
        watched, earlier, started = set[Path](), set(self._files.stamps), time.time_ns()
        try:
            uploaded = build_and_upload(
                self.session, recipe, check, with_source=not recipe.proposed, watched=watched, known=self._known
            )
            earlier = set()
        finally:
            if not (self.command or recipe.proposed):
                self._files.follow(watched | earlier, started)
        check("Publishing")
        return uploaded

    def _failed(self, error: MeshCueError) -> None:
        if isinstance(error, UnreachableError) or error.code in _FATAL:
            raise error
        time.sleep(_DOUBT)
        if self._files.changed():
            raise _OvertakenError
        self.printer.failure(error.failure.wire())
        self._error = self._for_the_page(error)
        try:
            self._report("failed", error=self._error)
        except MeshCueError as refusal:
            # Before the first version there is no page to tell, and the project may still be another agent's.
            if refusal.code != Code.NOT_FOUND and not self.first.get("resume"):
                raise

    def _preview(self, proposal: Proposal) -> None:
        try:
            uploaded = self._build(replace(self.recipe, proposed=proposal.values), self.printer.progress)
            answer = self._client.call("open", self.fields | uploaded.fields | {"preview": proposal.id})
            name = answer["version"]["name"]
            self.printer.answer({"preview": name, "values": proposal.values}, f"{name}: {proposal.values}")
        except UnreachableError:
            raise
        except MeshCueError as error:
            try:
                self._report("idle", proposal=proposal.id, error=self._for_the_page(error))
            except MeshCueError as refusal:
                # Its author has changed it meanwhile.
                if refusal.code != Code.NOT_FOUND:
                    raise

    def _for_the_page(self, error: MeshCueError) -> Json:
        """Without the folders above the workspace, which are this computer's business."""
        if error.code != Code.FILE_UNREADABLE:
            return error.problem.wire()
        message = error.problem.message
        for path in (*self.recipe.models, *self.recipe.attached):
            message = message.replace(f"{SourceRoot.of(path, self.session.config.workspace).folder}{os.sep}", "")
        return error.problem.wire() | {"message": message, "next": "Save that file again."}

    def _report(self, status: str, **details: object) -> None:
        fields = {"project": self.fields["project"], "version": self._version, "status": status}
        self._version = self._client.call("report_build", fields | details)["version"]
        self._listen()

    def _listen(self) -> None:
        self._proposals = self._proposals or Proposals(self.session.config, self.fields["project"], self._wake)

    def _announce(self, answer: Json) -> None:
        self._listen()
        lines = [f"{time.strftime('%X')} {self._version}{' (unchanged)' * answer['reused']}"]
        if self.first:
            DesktopClient(self.session).finish_open(answer, browser=self.first["browser"], host=self.first["host"])
            root = SourceRoot(self.session.config.workspace)
            answer["watching"] = sorted(root.label(path) for path, found in self._files.stamps.items() if found)
            lines = [answer["url"], f"Watching {', '.join(answer['watching'])}. Ctrl-C stops.", *lines]
            self.first = {}
        lines += [f"  {notice['message']}" for notice in answer["notices"] if notice["code"] != "VERSION_REUSED"]
        lines += [f"  {diagnostic_line(entry)}" for entry in answer.get("diagnostics", [])]
        self.printer.answer(answer, "\n".join(lines))
