"""What becomes of a mark after it is sent: its states, its thread, and its place on other versions."""

from typing import Literal

from pydantic import Field

from meshcue.contract.message import Message, Point

SentState = Literal["open", "addressed", "verified", "declined", "withdrawn", "superseded"]
State = Literal["unsent", SentState]
Topic = Literal["note", "risk", "question"]
CarryStatus = Literal["unchanged", "moved", "changed", "lost"]


class Reply(Message):
    id: int
    author: str
    by_agent: bool | None = None
    text: str | None = None
    state: SentState | None = None
    """The state that it put the mark in."""
    version: str | None = None
    unsent: bool | None = None
    """A person's reply that reaches the agent at their next Send."""


class SentReply(Reply):
    mark: str


class Candidate(Message):
    """A place that a lost mark may belong on. `place_mark` takes it as it is."""

    part_id: int
    point: Point
    text: str


class Carry(Message):
    model_config = Message.model_config | {"serialize_by_alias": True, "validate_by_name": True}

    since: str = Field(alias="from")
    """The version that `status` compares with."""
    status: CarryStatus
    text: str | None = None
    distance: float | None = None
    """How far it moved."""
    with_model: bool | None = None
    """It moved only as the whole model did."""
    candidates: list[Candidate] | None = None
    placed_by: str | None = None
    """The person who put it here."""
