"""Passages, ranking, evidence packs and citation checks."""
