"""Messages with one part damaged. Each request gets one answer, and none is met with an unforeseen error."""

import asyncio
import json
import random

import pytest

from support.soup import damaged
from truenib.server.assistant.assistant import Assistant
from truenib.server.lsp.features import connect

DOCUMENT = {"uri": "untitled:a"}
PLACE = {"line": 0, "character": 13}
RANGE = {"start": PLACE, "end": {"line": 1, "character": 2}}
CURSOR = {"textDocument": DOCUMENT, "position": PLACE}
FACT = {"text": "Sales were $5 million.", "source": {"uri": "upload:a", "title": "A", "date": "2023", "page": 1}}
OPEN = {
    "textDocument": {**DOCUMENT, "languageId": "markdown", "version": 0, "text": "Sales were $5 📈 million\r\nor so"}
}
# None of these fetches anything, or loads a model other than the embedder.
NOTIFICATIONS = {
    "textDocument/didOpen": OPEN,
    "textDocument/didChange": {
        "textDocument": {**DOCUMENT, "version": 1},
        "contentChanges": [{"range": RANGE, "text": "x"}],
    },
    "textDocument/didClose": {"textDocument": DOCUMENT},
    "workspace/didChangeConfiguration": {"settings": {"truenib": {"eagerness": 0.5, "citations": "link"}}},
    "truenib/cursor": CURSOR,
    "truenib/dismiss": {"textDocument": DOCUMENT},
    "$/cancelRequest": {"id": "none"},
}
REQUESTS = {
    "textDocument/hover": CURSOR,
    "textDocument/codeAction": {
        "textDocument": DOCUMENT,
        "range": RANGE,
        "context": {"diagnostics": [], "triggerKind": 2},
    },
    "textDocument/inlineCompletion": {**CURSOR, "context": {"triggerKind": 2}},
    "truenib/facts": {"query": "sales", "limit": 3},
    "truenib/cite": {**CURSOR, "fact": FACT},
    "truenib/addSource": {"name": "a.md", "text": "Sales were $5 million.", "uri": "upload:a"},
    "truenib/removeSource": {"uri": "upload:b"},
    "truenib/learn": {"name": "a.md", "base64": "U2FsZXMgcm9zZS4="},
    "truenib/forget": {"uris": ["upload:b"]},
    "truenib/confirmFigure": {"textDocument": DOCUMENT, "range": RANGE, "option": "a"},
    "truenib/updates": {"textDocument": DOCUMENT},
    "truenib/undoMark": {"textDocument": DOCUMENT, "range": RANGE},
    "workspace/executeCommand": {"command": "truenib.ownFigure", "arguments": ["untitled:a", RANGE]},
}


class Collected(list):
    def write(self, data):
        self.append(json.loads(data))

    def close(self):
        pass


@pytest.mark.parametrize("seed", range(2))
async def test_damaged_messages(seed):
    chance, sent, assistant, faults = random.Random(seed), Collected(), Assistant(), []

    def message(method, params, **more):
        return {"jsonrpc": "2.0", "method": method, "params": params, **more}

    async def answer_to(request):
        async with asyncio.timeout(60):
            while not (answers := [one for one in sent if one.get("id") == request["id"] and "method" not in one]):
                await asyncio.sleep(0.001)
        assert len(answers) == 1, request

    async def messages():
        yield json.dumps(initialize := message("initialize", {"capabilities": {}}, id=0))
        await answer_to(initialize)
        yield json.dumps(message("$/cancelRequest", {"id": []}))
        for number in range(1, 300):
            sent.clear()
            yield json.dumps(message("textDocument/didOpen", OPEN))
            method, params = chance.choice([*NOTIFICATIONS.items(), *REQUESTS.items()])
            sound = message(method, params, **({"id": number} if method in REQUESTS else {}))
            envelope = chance.random() < 0.2
            broken = damaged(sound, chance) if envelope else {**sound, "params": damaged(params, chance)}
            yield json.dumps(broken)
            if "id" in sound and not envelope:
                await answer_to(broken)
            yield json.dumps(alive := message("truenib/sources", {}, id=f"alive {number}"))
            await answer_to(alive)
            if said := [one for one in sent if "truenib failed" in str(one) or "Traceback" in str(one)]:
                faults.append((broken, said))

    await connect(assistant, lambda _: assistant.owner).serve(messages(), sent, headers=False)
    assert len(sent) and not faults, "\n".join(ascii(fault)[:420] for fault in faults)
