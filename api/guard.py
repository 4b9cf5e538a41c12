"""What every request and socket passes first: the Host and Origin checks, and the Content-Security-Policy."""

from django.conf import settings
from django.core.handlers.asgi import ASGIRequest
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.http.request import split_domain_port, validate_host
from django.utils.deprecation import MiddlewareMixin

from api import errors
from meshcue.contract.errors import Code, MeshCueError
from reviews.people import addresses

_POLICY = (
    "default-src 'self'; img-src 'self' blob: data:; object-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'"
)


def refusal(host: str, origin: str | None) -> MeshCueError | None:
    """The Host check stops DNS rebinding. The Origin check includes the port: another local site is not ours."""
    domain = split_domain_port(host)[0]
    if not domain or not validate_host(domain, settings.ALLOWED_HOSTS):
        remedy = "Use the address that `meshcue serve` prints, or add this name to MESHCUE_ALLOWED_HOSTS."
        return MeshCueError(Code.FORBIDDEN, "This server does not answer to that host name.", remedy)
    ours = (f"http://{host.lower()}", f"https://{host.lower()}", settings.PUBLIC_URL or None)
    if origin is not None and origin.lower() not in ours:
        return MeshCueError(Code.FORBIDDEN, "Requests from other sites are refused.", "Call from MeshCue's own page.")
    return None


def _turn_away(request: HttpRequest, error: MeshCueError) -> HttpResponse:
    """A browser gets bare text, since a page's styles would be refused for the same reason."""
    if "text/html" in request.headers.get("Accept", ""):
        return errors.as_text(error)
    return errors.respond(request, error)


class Guard(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> HttpResponseBase | None:
        refused = refusal(request.META.get("HTTP_HOST", ""), request.META.get("HTTP_ORIGIN"))
        return _turn_away(request, refused) if refused else None

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        if response.status_code == 405:
            allowed = response.get("Allow", "")
            wrong_method = MeshCueError(Code.METHOD_NOT_ALLOWED, f"This route takes {allowed}.", errors.SEE_ROUTES)
            response = errors.respond(request, wrong_method)
            response["Allow"] = allowed
        response["Content-Security-Policy"] = _POLICY
        response["Cross-Origin-Resource-Policy"] = "same-origin"
        return response


class BehindProxy(MiddlewareMixin):
    """With a public URL this comes first, and gives a proxied request the scheme and host that its browser used."""

    def process_request(self, request: HttpRequest) -> HttpResponseBase | None:
        public_scheme = settings.PUBLIC_URL.partition(":")[0]
        if isinstance(request, ASGIRequest) and addresses.is_proxied(request):
            said = request.META.get("HTTP_X_FORWARDED_PROTO", public_scheme).partition(",")[0].strip().lower()
            request.scope = {**request.scope, "scheme": "https" if said == "https" else "http"}
            request.META["HTTP_HOST"] = settings.PUBLIC_HOST
        elif public_scheme == "https" and addresses.claims_a_proxy(request):
            # Taken for plain HTTP, it would be sent round to the same proxy for ever.
            cause = f"The request was forwarded by {request.META['REMOTE_ADDR']}, which is not a trusted proxy."
            remedy = "If that is your proxy, add it to MESHCUE_TRUSTED_PROXIES."
            return _turn_away(request, MeshCueError(Code.FORBIDDEN, cause, remedy))
        return None
