"""A small picture of a version, for lists."""

from django.http import HttpRequest, HttpResponseBase
from ninja import Router

from api import downloads
from api.auth import caller_of
from api.openapi import describe_route
from api.requests import fields_of
from meshcue.contract.drawing.pictures import MEDIA_TYPE
from meshcue.contract.operation import VersionInput, parse
from models3d import store
from reviews.drawing import pictures
from reviews.people import access
from reviews.projects import versions

router = Router()


@router.get(
    "/projects/{project}/thumbnail",
    operation_id="thumbnail",
    openapi_extra=describe_route(VersionInput, None, ("project",)),
)
def thumbnail(request: HttpRequest, project: str) -> HttpResponseBase:
    """Download a small PNG of a version, with no background. It is drawn when it is first asked for."""
    given, caller = parse(VersionInput, fields_of(request, {"project": project}, has_body=False)), caller_of(request)
    found = access.admit(caller, given.project)
    versions.require_visible(caller, found, given.version)
    return downloads.send(request, store.path(pictures.thumbnail(versions.find(found, given.version))), MEDIA_TYPE)
