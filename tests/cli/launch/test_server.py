"""The real command and a real server, with no browser."""

import json
import sys
from http.client import HTTPConnection
from unittest.mock import Mock

import psutil
import pytest
from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection

from mlmap_cli.launch.settings import private_environment
from mlmap_core.launch.websocket import NoDelayConnection
from tools.lab_server import serve
from tools.lessons import lesson_names


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("command")
    command = [sys.executable, "-m", "mlmap_core", "--log-level", "DEBUG", "my leçons"]
    environment = private_environment(scratch)
    root, log = scratch / "my leçons", scratch / "server.log"
    with serve(command, root, environment, cwd=scratch, log=log) as running:
        yield running


def get(server, path, *, token=True):
    connection = HTTPConnection("127.0.0.1", server.port, timeout=120)
    connection.request(
        "GET", path, headers={"Authorization": f"token {server.token}"} if token else {}
    )
    response = connection.getresponse()
    response.body = response.read()
    connection.close()
    return response


def test_it_serves_the_working_copy_and_leads_to_the_first_lesson(server):
    listing = json.loads(get(server, "/api/contents").body)["content"]
    assert sorted(entry["name"] for entry in listing) == [f"{n}.ipynb" for n in lesson_names()]
    assert get(server, "/").headers["Location"].startswith("/lab/tree/00_start_here.ipynb")


def test_it_needs_the_token_and_listens_on_loopback_alone(server):
    assert get(server, "/api/contents", token=False).status == 403
    sockets = psutil.Process(server.pid).net_connections()
    addresses = {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN}
    assert addresses in ({"127.0.0.1"}, {"127.0.0.1", "::1"})


def test_it_asks_nothing_about_news_or_updates(server):
    plugin = json.loads(
        get(server, "/lab/api/settings/@jupyterlab/apputils-extension:notification").body
    )
    settings = plugin["schema"]["properties"]
    assert settings["fetchNews"]["default"] == "false"
    assert settings["checkForUpdates"]["default"] is False


def test_it_is_configured_with_the_no_delay_connection(server):
    get(server, "/api")
    assert "mlmap_core.launch.websocket.NoDelayConnection" in server.log.read_text("utf-8")


def test_the_no_delay_connection_sets_the_option_and_connects(monkeypatch):
    monkeypatch.setattr(ZMQChannelsWebsocketConnection, "connect", lambda self: "connected")
    monkeypatch.setattr(NoDelayConnection, "websocket_handler", handler := Mock())
    assert NoDelayConnection().connect() == "connected"
    handler.set_nodelay.assert_called_once_with(True)
