from django.urls import path
from django.views.generic import RedirectView

from reviews.pages.settings import account, people, tokens

urlpatterns = [
    path("", RedirectView.as_view(url="/settings/tokens")),
    path("tokens", tokens.page),
    path("tokens/<int:number>/revoke", tokens.revoke),
    path("people", people.page),
    path("people/<int:number>/<str:action>", people.change),
    path("people/links/<int:number>/withdraw", people.withdraw),
    path("account", account.page),
]
