"""This process's Prometheus metrics. Loaded only when MESHCUE_METRICS_TOKEN is set."""

from collections.abc import Iterator

from django.db import Error
from django.http import HttpResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, REGISTRY, Counter, Histogram, generate_latest
from prometheus_client.metrics_core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from api import shares
from meshcue import __version__
from models3d.models import Job
from reviews.models import Delivery

_BUCKETS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 45)
_requests = Counter("meshcue_requests", "Requests that have ended.", ("route", "status"))
_seconds = Histogram("meshcue_request_seconds", "From a request's last byte to its end.", ("route",), buckets=_BUCKETS)


class _State(Collector):
    def describe(self) -> list[Metric]:
        """Without this, registering would collect."""
        return []

    def collect(self) -> Iterator[Metric]:
        release = GaugeMetricFamily("meshcue_info", "The release.", labels=["version"])
        release.add_metric([__version__], 1)
        yield release
        for share in (shares.uploads, shares.sockets, shares.waits):
            yield GaugeMetricFamily(f"meshcue_{share.kind}", "Open in this process.", share.total)
        is_up = True
        try:
            jobs = Job.objects.filter(status=Job.Status.RUNNING).count()
            yield GaugeMetricFamily("meshcue_jobs", "Running or queued, in every process.", jobs)
            pending = Delivery.objects.filter(state=Delivery.State.PENDING).count()
            yield GaugeMetricFamily("meshcue_webhooks_pending", "Deliveries not yet made.", pending)
        except Error:
            is_up = False
        yield GaugeMetricFamily("meshcue_database_up", "Whether the database answers.", is_up)


REGISTRY.register(_State())


def count(route: str, status: int, seconds: float) -> None:
    _requests.labels(route, status).inc()
    _seconds.labels(route).observe(seconds)


def exposition() -> HttpResponse:
    return HttpResponse(generate_latest(), CONTENT_TYPE_PLAIN_0_0_4, headers={"Cache-Control": "no-store"})
