"""What PyMuPDF knows about a file. Other packages only pass its pages on."""
