"""Makes certificates for servers under test."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

HOSTNAME = "reach.example"


def write_certificate(
    folder: Path, name: str = "server", days: int = 1, password: bytes = b""
) -> tuple[Path, Path]:
    """A chain for HOSTNAME and its key. The authority's own certificate is `NAME-ca.pem`."""
    key, authority_key = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
    now = datetime.now(UTC)

    def signed(subject: str, own: ec.EllipticCurvePrivateKey, extension) -> bytes:
        builder = x509.CertificateBuilder(
            x509.Name.from_rfc4514_string("CN=authority"),
            x509.Name.from_rfc4514_string(f"CN={subject}"),
            own.public_key(),
            x509.random_serial_number(),
            now - timedelta(days=9),
            now + timedelta(days=days),
        )
        # From Python 3.13, a default context refuses a chain without these.
        is_authority = own is authority_key
        usage = x509.KeyUsage(True, False, False, False, False, is_authority, False, False, False)
        for required in (
            usage,
            x509.SubjectKeyIdentifier.from_public_key(own.public_key()),
            x509.AuthorityKeyIdentifier.from_issuer_public_key(authority_key.public_key()),
        ):
            builder = builder.add_extension(required, required is usage)
        certificate = builder.add_extension(extension, True).sign(authority_key, hashes.SHA256())
        return certificate.public_bytes(serialization.Encoding.PEM)

    authority = signed("authority", authority_key, x509.BasicConstraints(True, None))
    leaf = signed(HOSTNAME, key, x509.SubjectAlternativeName([x509.DNSName(HOSTNAME)]))
    locked = serialization.BestAvailableEncryption(password) if password else None
    files = folder / f"{name}.pem", folder / f"{name}.key"
    (folder / f"{name}-ca.pem").write_bytes(authority)
    files[0].write_bytes(leaf + authority)
    files[1].write_bytes(
        key.private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.PKCS8,
            locked or serialization.NoEncryption(),
        )
    )
    return files
