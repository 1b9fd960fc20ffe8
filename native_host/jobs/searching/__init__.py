"""Answers from the web, and the commands that ask for them."""
