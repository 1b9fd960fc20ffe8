"""The process that the browser starts."""

import faulthandler

from native_host import __version__, framing, startup
from native_host.system.stdio import claim_stdin, claim_stdout


def main() -> None:
    source, output = claim_stdin(), claim_stdout()
    faulthandler.enable()  # or a crash in native code would leave no trace in the browser's log
    if framing.read_message(source) is None:
        return
    output.write(framing.frame({"type": "hello", "protocol": framing.PROTOCOL, "version": __version__}))
    output.flush()

    # Nothing heavy loads before the handshake is answered.
    startup.begin()
    from native_host import logs
    from native_host.messaging.session import serve

    startup.end()
    logs.start()
    serve(source, output)


if __name__ == "__main__":
    main()
