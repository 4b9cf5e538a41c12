from django.urls import path

from reviews.webhooks import views

urlpatterns = [
    path("", views.page, name="webhooks"),
    path("<int:number>/test", views.test, name="test_webhook"),
    path("<int:number>/retry", views.retry, name="retry_webhook"),
    path("<int:number>/remove", views.remove, name="remove_webhook"),
]
