"""No token, the join token and a foreign Origin get nothing that they should not, on every route there is."""

import re
import sqlite3

import pytest
from app.running import RunningApp

from pellucid.app.access import CLASS_PATH
from pellucid.app.server import PARTS
from pellucid.errors import InputError
from pellucid.store.workspace import DATABASE, Workspace

ROUTES = [("GET", "/")] + [
    (method, re.sub(r"\{.*?\}", "1", route.path))
    for part in PARTS
    for route in part.routes
    for method in sorted(route.methods - {"HEAD"})
]


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    with RunningApp(tmp_path_factory.mktemp("workspace"), classroom=True) as running:
        yield running


@pytest.mark.parametrize(("method", "path"), ROUTES)
def test_every_route_is_guarded(app, method, path):
    with app.client() as nobody:
        assert nobody.request(method, path).status_code == 401
        assert nobody.request(method, path, params={"token": "wröng"}).status_code == 401
    assert app.owner.request(method, path, headers={"Origin": "http://localhost:1"}).status_code == 403
    assert app.owner.request(method, path, headers={"Host": "other.invalid"}).status_code == 400
    if not path.startswith(CLASS_PATH):
        assert app.guest.request(method, path).status_code == 403


def test_the_token_leaves_the_address_for_a_cookie(app):
    with app.client() as browser:
        page = browser.get(app.link, follow_redirects=True)
    assert (page.status_code, page.url.query) == (200, b"")
    assert "script-src 'self'" in page.headers["content-security-policy"]


def test_the_join_link_opens_only_the_class_page(app):
    with app.client() as browser:
        assert browser.get(app.join_link, follow_redirects=True).status_code == 200
        assert browser.get("/").status_code == 403


def test_a_workspace_serves_one_app_at_a_time(app):
    with pytest.raises(InputError, match="already running"), Workspace(app.workspace).exclusive():
        pass


@pytest.mark.parametrize(
    ("change", "message"),
    [("user_version = 999", "newer pellucid"), ("application_id = 7", "another program")],
)
def test_a_newer_or_foreign_database_is_refused(tmp_path, change, message):
    Workspace(tmp_path)
    sqlite3.connect(tmp_path / DATABASE).executescript(f"CREATE TABLE other (x); PRAGMA {change}")
    with pytest.raises(InputError, match=message):
        Workspace(tmp_path)
