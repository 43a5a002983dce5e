"""Where the server listens, and the names that it answers to."""

import re
import socket
import ssl
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509

from fingerdesk.desk.programs.serving import ServerOptions
from fingerdesk.language import tr
from fingerdesk.model.errors import FingerdeskError

HOST_HEADER = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+?)\.?)(?::\d+)?")


class Address:
    def __init__(self, options: ServerOptions) -> None:
        """It looks up no name."""
        self._host, self._port = "127.0.0.1" if options.host == "localhost" else options.host, options.port
        try:
            self._ip = ip_address(self._host)
        except ValueError:
            words = tr("Give one of this computer's IP addresses, such as 127.0.0.1, or 0.0.0.0 for all of them.")
            raise FingerdeskError("bad-host", words) from None
        if not options.certificate and (options.key or not self._ip.is_loopback):
            words = tr("To be reached from other computers, the server needs a TLS certificate and its key.")
            raise FingerdeskError("tls-needed", words)
        self.tls: ssl.SSLContext | None
        self.tls, names = _tls(options.certificate, options.key) if options.certificate else (None, [])
        self._names = {"localhost", "127.0.0.1", "::1", *names, *([] if self._ip.is_unspecified else [str(self._ip)])}

    def is_named_by(self, header: str) -> bool:
        """A page whose own name has been pointed at this computer sends that name."""
        if not (found := HOST_HEADER.fullmatch(header.lower())):
            return False
        name = found[1] or found[2]
        return name in self._names or f"*.{name.partition('.')[2]}" in self._names

    def listen(self) -> tuple[socket.socket, str]:
        """With its URL."""
        family, host = (socket.AF_INET6, f"[{self._ip}]") if self._ip.version == 6 else (socket.AF_INET, self._host)
        try:
            listener = socket.create_server((self._host, self._port), family=family)
        except OSError as error:
            words = tr("The server cannot listen on {0}: {1}. Choose another port or address.")
            raise FingerdeskError("cannot-listen", words.format(f"{host}:{self._port}", _cause(error))) from error
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each reply's body would wait 40 ms
        return listener, f"{'https' if self.tls else 'http'}://{host}:{listener.getsockname()[1]}"


def _tls(certificate: Path, key: Path | None) -> tuple[ssl.SSLContext, list[str]]:
    """With the certificate's names."""
    context, names = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), []
    try:
        context.load_cert_chain(certificate, key, password="")  # so that it does not ask for one
        extensions = x509.load_pem_x509_certificates(certificate.read_bytes())[0].extensions
    except (OSError, ValueError) as error:
        words = tr("The certificate and its key cannot be used: {0}. Give PEM files that have no passphrase.")
        raise FingerdeskError("bad-certificate", words.format(_cause(error))) from error
    with suppress(x509.ExtensionNotFound):
        names = [
            str(name.value).lower() for name in extensions.get_extension_for_class(x509.SubjectAlternativeName).value
        ]
    return context, names


def _cause(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).partition(" (")[0]
