"""Pictures of pages to sheets of lines."""
