from django.contrib import admin
from django.urls import path, re_path

from api import errors, local
from api.routes import api
from reviews.pages import views

urlpatterns = [
    path("", views.page),
    path("p/<str:name>", views.page),
    path("join/<str:secret>", views.join),
    path("healthz", local.health),
    path("admin/", admin.site.urls),
    path("api/v1/", api.urls),
    re_path("^api/", errors.no_route),
]
handler404 = views.not_found
