"""What a program and all of its children ask of the system, native libraries included."""

import re

from tests.support.programs import require

_CALLS = "execve,open,openat,socket,listen,accept,accept4,connect,sendto,sendmsg,sendmmsg"
_ADDRESS = re.compile(r'sin6?_port=htons\((\d+)\),.*?"(.*?)"|sun_path=@?"(.*?)"')
# An older kernel tells a socket's address only once it is listening: at `accept`, and not yet at `listen`.
_LISTENER = re.compile(r"\w+\(\d+<TCP\w*:\[([^>]*:\d+)\]>")
# The C library reads these, or calls these services, for any name that it looks up.
_LOOKUP = re.compile(r'"(/etc/hosts|/etc/resolv\.conf|/run/systemd/resolve/[^"]*)"')


class Trace:
    def __init__(self, folder):
        self._file = folder / "system-calls"
        options = ["-f", "-qq", "-yy", "--seccomp-bpf", "-s", "200", "-e", f"trace={_CALLS}", "-e", "signal=none"]
        self.command = [require("strace"), *options, "-o", str(self._file)]

    def calls(self, *names):
        starts = tuple(f"{name}(" for name in names)
        calls = (line.split(maxsplit=1)[-1] for line in self._file.read_text(errors="replace").splitlines())
        return [call for call in calls if call.startswith(starts)]

    @property
    def listeners(self):
        return {found[1] for call in self.calls("listen", "accept", "accept4") if (found := _LISTENER.match(call))}

    @property
    def reached(self):
        """Each address that anything was sent to, or a connection tried with."""
        calls = self.calls("connect", "sendto", "sendmsg", "sendmmsg")
        found = {path or f"{host}:{port}" for call in calls for port, host, path in _ADDRESS.findall(call)}
        return found - {"/var/run/nscd/socket"}  # tried for a user's name too

    @property
    def lookups(self):
        return set(_LOOKUP.findall("\n".join(self.calls("open", "openat", "connect"))))

    def opened(self, name):
        return any(name in call for call in self.calls("open", "openat"))
