"""PDFs and pictures to blocks. A library: it imports nothing from the host."""
