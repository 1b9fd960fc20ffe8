"""Requests that leave the machine."""
