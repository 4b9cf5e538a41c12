from django.urls import include, path, re_path
from django.views.generic import RedirectView

from api import errors, monitoring
from api.routes import api
from reviews.admin import site
from reviews.pages import joining, notices, signing_in, single_sign_on, views

urlpatterns = [
    path("", views.page),
    path("p/<str:name>", views.page),
    path("join/<str:secret>", joining.join),
    path("sign-in", signing_in.sign_in),
    path("sign-in/oidc", single_sign_on.sign_in),
    path("sign-in/oidc/callback", single_sign_on.callback),
    path("sign-out", signing_in.sign_out),
    path("settings", RedirectView.as_view(url="/settings/tokens")),
    path("settings/", include("reviews.pages.settings.urls")),
    path("settings/webhooks/", include("reviews.webhooks.urls")),
    path("healthz", monitoring.health),
    path("metrics", monitoring.metrics),
    # These two stand in front of the admin's own.
    path("admin/login/", signing_in.history_door),
    path("admin/logout/", signing_in.sign_out),
    path("admin/", site.urls),
    path("api/v1/", api.urls),
    re_path("^api/", errors.no_route),
]
handler404 = notices.not_found
handler500 = errors.server_error
