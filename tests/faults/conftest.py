from tests.browser.conftest import chromium, open_tab
from tests.scaled.conftest import team

__all__ = ["chromium", "open_tab", "team"]
