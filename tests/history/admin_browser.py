from tests.servers import Browser


def signed_in_administrator(server, project, model):
    """The person at the server's own computer, who gets a link by publishing."""
    url = server.local.open(project=project, file=[server.local.upload(model, "box.stl")])["url"]
    browser = Browser(server)
    assert browser.join(url, "Owner").status == 302
    return browser
