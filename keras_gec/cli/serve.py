"""`keras-gec serve`."""

import signal
import threading
from pathlib import Path
from typing import Annotated

import typer

from keras_gec.cli.messages import say
from keras_gec.cli.quiet import import_tensorflow


def serve(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder that export wrote to.")],
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="0 for any free one.")
    ] = 8500,
    host: Annotated[
        str, typer.Option(metavar="H", help="0.0.0.0 opens it to other machines.")
    ] = "127.0.0.1",
    name: Annotated[str, typer.Option(metavar="N", help="The name that clients ask for.")] = "gec",
) -> None:
    """Answer over gRPC as TF Serving does, with the newest version in a folder."""
    import_tensorflow()
    from keras_gec.serving.server import Server

    server = Server(folder, name, host, port)
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    say(f"serving {name} on {server.address}")
    server.run(stop)
