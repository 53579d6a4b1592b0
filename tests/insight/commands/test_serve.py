import socket

import pytest

from insight.commands import serve
from insight.memory.definitions import definitions
from tools.analysis import encoder


def test_a_connection_sends_small_writes_at_once():
    with (
        serve._listen("127.0.0.1", 0) as listener,
        socket.create_connection(listener.getsockname()),
        listener.accept()[0] as served,
    ):
        assert served.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


def test_warming_up_leaves_a_search_only_its_query_to_encode(monkeypatch):
    loaded = encoder.encoder()
    monkeypatch.setattr(loaded, "_known", {})
    serve.warm_up()
    assert {text.zh for text in definitions()} <= loaded._known.keys()


def test_warming_up_fetches_no_encoder(monkeypatch, tmp_path):
    monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", str(tmp_path))
    monkeypatch.setattr(encoder, "encoder", lambda: pytest.fail("the encoder was asked for"))
    serve.warm_up()
