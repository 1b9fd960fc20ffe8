"""Finds the tables on a sheet."""

from ocr.blocks import Block
from ocr.sheet import Sheet


def take_tables(sheet: Sheet, number: int) -> tuple[list[Block], Sheet]:
    """The tables, and the sheet without their lines, rules and shades."""
    return [], sheet
