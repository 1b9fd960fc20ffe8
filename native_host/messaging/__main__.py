"""The process that the browser starts."""

import faulthandler
import sys

from native_host import __version__, framing
from native_host.system.stdio import claim_stdout


def main() -> None:
    output = claim_stdout()
    faulthandler.enable()  # or a crash in native code would leave no trace in the browser's log
    if framing.read_message(sys.stdin.buffer) is None:
        return
    output.write(framing.frame({"type": "hello", "protocol": framing.PROTOCOL, "version": __version__}))
    output.flush()

    # Nothing heavy loads before the handshake is answered.
    from native_host.messaging.session import serve

    serve(sys.stdin.buffer, output)


if __name__ == "__main__":
    main()
