"""One session of a final check. It connects to the port that it is given, on this machine."""

import os
import socket
import sys
import warnings

from ..limits import no_new_processes
from .serving import notebook_server, warm_up

if __name__ == "__main__":
    port = int(sys.argv.pop())
    warnings.simplefilter("ignore")
    sys.path.append(os.getcwd())
    warm_up(searching=False)
    serve = notebook_server()
    connection = socket.create_connection(("127.0.0.1", port))
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    connection.sendall(f"{os.environ.pop('OPTCOURSE_WORD')}{os.getpid():10}".encode())
    try:
        with no_new_processes():
            serve(connection)
    finally:
        os._exit(1)
