"""The headers in `fetch.headers`, and who may see each."""

import re

from yarl import URL

from native_host.settings import HEADER_LINE, FetchSettings

_NEVER_SECRET = re.compile(r"user-agent|accept|accept-language|referer|from|dnt|sec-[\w-]+", re.IGNORECASE)


def headers_for(url: URL, settings: FetchSettings, *, named: bool) -> dict[str, str]:
    """Any other header may be a secret, so it goes only to a site that the user typed or configured."""
    lines = (match.groups() for line in settings.headers if (match := HEADER_LINE.fullmatch(line)))
    return {
        name.title(): value
        for host, name, value in lines
        if (not host or host.lower() in (url.host, url.raw_host)) and (named or _NEVER_SECRET.fullmatch(name))
    }
