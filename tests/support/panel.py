"""What a user does in the panel."""

import re

from playwright.sync_api import expect


def ask(panel, question):
    panel.get_by_label("Question").fill(question)
    panel.get_by_label("Question").press("Enter")
    return panel.locator("article", has=panel.locator(".question", has_text=question)).last


def finished(turn):
    expect(turn).to_have_attribute("data-state", re.compile("done|failed"), timeout=120_000)
    if turn.get_attribute("data-state") == "failed":
        # After "Try again", the failed turn stays on screen for a moment.
        expect(turn, turn.inner_text()).to_have_attribute("data-state", "done")
    return turn


def summary(panel):
    return finished(panel.locator("article").first)


def answer_of(turn):
    return turn.locator('[data-role="answer"]')
