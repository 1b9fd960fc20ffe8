"""What PyMuPDF knows about a file. No other package calls it."""
