"""The `jeas-lsp` command."""

from __future__ import annotations

import argparse
import asyncio
import gc
import importlib
import logging
import os
import sys
import threading

from jeas import __version__


def main() -> None:
    parser = argparse.ArgumentParser(description="The JEAS language server. Editors start it; see docs/editors.md.")
    parser.add_argument("--stdio", action="store_true", help="talk on standard input and output (the only way)")
    parser.add_argument("--version", action="version", version=__version__)
    parser.add_argument("--check", action="store_true", help="only test that the installation loads")
    if parser.parse_known_args()[0].check:  # Some clients add options of their own.
        for module in ("jeas.lsp.handlers", "jeas.inference.reviser", "jeas.inference.encoder"):
            importlib.import_module(module)
        return
    for name in ("pygls", "pygls.protocol.json_rpc", "pygls.server"):
        logging.getLogger(name).addFilter(_holds_no_message)
    gc.set_threshold(50_000)  # At Python's own rate, collecting takes a third of each keystroke in a long file.
    asyncio.run(_serve())


def _holds_no_message(record: logging.LogRecord) -> bool:
    """pygls logs a message that fails, manuscript and all. The traceback is enough."""
    record.msg, record.args = str(record.msg), ()
    return record.levelno >= logging.ERROR


async def _serve() -> None:
    from pygls.io_ import StdinAsyncReader, StdoutWriter, run_async

    from jeas.lsp.handlers import server

    server.protocol.set_writer(StdoutWriter(sys.stdout.buffer))
    sys.stdout = sys.stderr  # A stray print must not corrupt the protocol.
    status: object = 0
    try:
        reader = StdinAsyncReader(sys.stdin.buffer, server.thread_pool)
        await run_async(
            threading.Event(), reader, server.protocol, logging.getLogger("pygls"), server.report_server_error
        )
    except SystemExit as request:
        status = request.code
    finally:
        # A normal exit would wait for a download. Nothing is lost: the cache is written atomically.
        os._exit(1 if status else 0)
