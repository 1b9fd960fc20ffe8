"""The front end that the extension talks to; docs/protocol.md describes it."""
