"""A clear refusal in place of 500, for pages that are asked for while Postgres is away or the disk is full."""

from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from api import errors
from models3d import database, room


class Outages(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return errors.respond(request, error) if database.is_outage(error) or room.is_full(error) else None
