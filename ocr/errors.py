"""Why a PDF could not be read."""


class PdfError(Exception):
    code = "bad_pdf"


class PasswordError(PdfError):
    code = "password_needed"


class OversizeError(PdfError):
    code = "too_large"
