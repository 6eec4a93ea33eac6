"""E-mail, over SMTP."""

import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP as SMTP_POLICY
from email.utils import formatdate

from aiosmtplib import SMTP, SMTPAuthenticationError, SMTPException, SMTPResponseException

from reachnet.channels.carrier import (
    Carrier,
    Destination,
    Shipment,
    Unsure,
    failure,
    phrase,
    variable,
)
from reachnet.channels.rendering import as_html, as_plain_text
from reachnet.channels.settings import mailbox_of
from reachnet.errors import ConfigurationError, NodeError
from reachnet.identity.caller import OPERATOR
from reachnet.text.worded import Phrase, WordedError

_PORTS = {"starttls": 587, "tls": 465, "none": 25}
_PERMANENT = 500
_TOO_LARGE = 552


class Mail(Carrier):
    async def destination(self, user: str) -> Destination:
        channel = self.channel
        if channel.password_variable:
            variable(channel.password_variable)
        if channel.ca_file:
            self._tls()
        shown = f"{', '.join(self._recipients(user))} (from {channel.sender})"
        return Destination(shown, f"{shown} {channel.host}:{self._port} {self._security}")

    async def probe(self) -> str:
        async with self._session(OPERATOR):
            return f"{self.channel.host}:{self._port} accepts the sender and the recipients."

    async def send(self, shipment: Shipment, part: int) -> str:
        message = self._message(shipment)
        content = message.as_bytes()
        async with self._session(shipment.user, len(content)) as smtp:
            try:
                await smtp.data(content)
            except (SMTPException, OSError) as error:
                if isinstance(error, SMTPResponseException) and error.code >= 400:
                    raise _refusal(error, phrase("the_message")) from None
                raise Unsure("unavailable", phrase("mail_unconfirmed")) from None
        return str(message["Message-ID"])

    @asynccontextmanager
    async def _session(self, user: str, size: int = 0) -> AsyncIterator[SMTP]:
        """Ready for the message. One refused recipient stops it for all, as all were approved."""
        channel, stage = self.channel, phrase("the_connection")
        smtp = SMTP(
            hostname=channel.host,
            port=self._port,
            use_tls=self._security == "tls",
            start_tls=False,
            tls_context=None if self._security == "none" else self._tls(),
            timeout=channel.timeout_seconds,
        )
        try:
            await self._open(smtp)
            if (limit := smtp.esmtp_extensions.get("size", "")).isdigit() and 0 < int(limit) < size:
                raise failure("too_large", "mail_over_limit", size=size, limit=int(limit))
            stage = phrase("the_sender")
            await smtp.mail(mailbox_of(channel.sender)[1])
            for recipient in self._recipients(user):
                stage = phrase("the_recipient", recipient=recipient)
                await smtp.rcpt(mailbox_of(recipient)[1])
            yield smtp
            with suppress(SMTPException, OSError):
                await smtp.quit(timeout=2)
        except SMTPAuthenticationError as error:
            raise _refusal(error, phrase("the_login", variable=channel.password_variable)) from None
        except SMTPResponseException as error:
            raise _refusal(error, stage) from None
        except (SMTPException, OSError) as error:
            raise self._unreachable(error) from None
        finally:
            smtp.close()

    async def _open(self, smtp: SMTP) -> None:
        await smtp.connect()
        await smtp.ehlo()
        if self._security == "starttls":
            if not smtp.supports_extension("starttls"):
                raise failure("failed", "mail_no_starttls")
            await smtp.starttls()
            await smtp.ehlo()
        if name := self.channel.password_variable:
            if not smtp.supports_extension("auth"):
                raise failure("failed", "mail_no_login")
            await smtp.login(self.channel.username, variable(name))

    def _unreachable(self, error: Exception) -> NodeError:
        server = f"{self.channel.host}:{self._port}"
        if any(isinstance(each, ssl.SSLError) for each in (error, error.__cause__)):
            return failure("failed", "mail_no_tls", server=server)
        return failure("unavailable", "mail_no_answer", server=server)

    def _message(self, shipment: Shipment) -> EmailMessage:
        consignment, sender = shipment.consignment, _address(self.channel.sender)
        message = EmailMessage(SMTP_POLICY.clone(cte_type="7bit"))
        message["From"] = sender
        message["To"] = list(map(_address, self._recipients(shipment.user)))
        message["Subject"] = consignment.subject
        message["Date"] = formatdate(usegmt=True)
        message["Message-ID"] = f"<{shipment.id}@{sender.domain}>"
        message["Auto-Submitted"] = "auto-generated"
        text, is_markdown = "".join(consignment.messages), consignment.format == "markdown"
        message.set_content(as_plain_text(text) if is_markdown else text)
        if text:
            message.add_alternative(as_html(text, is_markdown), subtype="html")
        for file in shipment.files:
            kind, _, subtype = file.media_type.partition("/")
            is_utf8 = (
                kind == "text" and file.content.decode(errors="ignore").encode() == file.content
            )
            message.add_attachment(
                file.content,
                maintype=kind,
                subtype=subtype,
                filename=file.name,
                params={"charset": "utf-8"} if is_utf8 else None,
            )
        return message

    def _recipients(self, user: str) -> list[str]:
        return self.channel.to_by_user.get(user) or self.channel.to

    @property
    def _security(self) -> str:
        return self.channel.security or ("tls" if self.channel.port == 465 else "starttls")

    @property
    def _port(self) -> int:
        return self.channel.port or _PORTS[self._security]

    def _tls(self) -> ssl.SSLContext:
        file = self.channel.ca_file
        try:
            return ssl.create_default_context(cafile=file.expanduser() if file else None)
        except OSError as error:
            raise ConfigurationError(f"ca_file {file} is no readable PEM certificate.") from error


def _address(mailbox: str) -> Address:
    name, address = mailbox_of(mailbox)
    return Address(name, *address.split("@"))


def _refusal(error: SMTPResponseException, what: Phrase) -> NodeError:
    refusal = phrase("mail_refused", what=what, status=error.code)
    if error.code == _TOO_LARGE:
        return failure("too_large", "mail_too_large", refusal=refusal)
    return WordedError("failed" if error.code >= _PERMANENT else "unavailable", refusal)
