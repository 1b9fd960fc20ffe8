import signal
import socket

import pytest

from native_host import settings
from native_host.web.session import USER_AGENT
from tests.service.running import Service, conversation
from tests.support.documents import FORMULAS_PDF
from tests.support.programs import is_gone, sidelight, wait_for
from tests.support.servers import hangs


@pytest.mark.parametrize(
    ("headers", "failure"),
    [
        ({"Authorization": None}, (401, "bad_token")),
        ({"Authorization": "Bearer "}, (401, "bad_token")),
        ({"Authorization": "Bearer wröng"}, (401, "bad_token")),
        ({"Host": "rebound.test"}, (403, "bad_host")),
        ({"Host": "localhost.rebound.test"}, (403, "bad_host")),
        ({"Origin": "http://localhost:3000"}, (403, "bad_origin")),
        ({"Origin": "null"}, (403, "bad_origin")),
    ],
)
def test_strangers_and_web_pages_are_refused(service, model, headers, failure):
    for method in ("POST", "OPTIONS"):
        reply = service.call("/v1/chat/completions", conversation("Hello"), method=method, headers=headers)
        assert reply.failure == failure
        assert not any(name.lower().startswith("access-control") for name in reply.headers)
    assert not model.requests


def test_it_listens_on_loopback_alone_under_either_name(service):
    assert [each.laddr.ip for each in service.process.net_connections() if each.status == "LISTEN"] == ["127.0.0.1"]
    reply = service.call("/v1/models", method="GET", headers={"Host": f"localhost:{service.port}"})
    assert [each["id"] for each in reply.json["data"]] == ["sidelight"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_it_quietly_in_the_middle_of_work(home, model, shared_service, number):
    token = sidelight("serve", "--token").stdout.strip()
    with Service(home) as service:
        assert shared_service.token != service.token == token
        assert (home / "service-token").stat().st_mode & 0o777 == 0o600
        assert service.upload("/read", FORMULAS_PDF.read_bytes(), "paper.pdf", pages="1").status == 200
        with socket.create_connection(("127.0.0.1", service.port)) as garbled:
            garbled.sendall(b"GET / HTTP/1.1\r\nboathouse key\r\n\r\n")
            assert b" 400 " in garbled.recv(100)
        model.scripts = [["The boathouse", hangs]]
        waiting = service.start("/v1/chat/completions", conversation("The boathouse?"))
        wait_for(lambda: model.bodies)
        children = service.process.children(recursive=True)
        assert children
        service.process.send_signal(number)
        output, log = service.process.communicate(timeout=60)
        waiting.close()
    assert (service.process.returncode, output) == (0, "")
    assert not any(word in log for word in ("Traceback", "boathouse", token, "asyncio")), log
    wait_for(lambda: all(map(is_gone, children)))


def test_a_port_in_use_is_named(service):
    assert f"Cannot listen on port {service.port}" in sidelight("serve", "--port", service.port, status=1).stderr


def test_it_notices_being_its_own_model(service, model, searxng):
    by_tunnel = service.call("/v1/models", method="GET", headers={"User-Agent": USER_AGENT, "Authorization": None})
    assert by_tunnel.failure == (508, "model_loop")
    settings.store("model.url", f"http://localhost:{service.port}")
    assert service.chat("??? bees").failure == service.chat("Hello").failure == (508, "model_loop")
    assert not searxng.requests
