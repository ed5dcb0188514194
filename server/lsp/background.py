"""The server that `serve --stdio` starts when none is running. It exits with its last client."""

import asyncio
import gc
import os
import sys


async def serve_until_deserted(model: str) -> None:
    # An editor is waiting for `initialize`, and collecting garbage during the imports would only delay it.
    gc.disable()
    from truenib.server.assistant.assistant import Assistant
    from truenib.server.lsp.shared import share

    gc.freeze()
    gc.enable()
    async with share(Assistant(model=model)) as deserted:
        if deserted:
            await deserted.wait()
    os._exit(0)  # an orderly exit would wait for a model that is still loading


if __name__ == "__main__":
    asyncio.run(serve_until_deserted(sys.argv[1]))
