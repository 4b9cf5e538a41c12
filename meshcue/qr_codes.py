"""A link as a QR code. Few runs draw one, so the library is imported only then."""

import io


def as_data_url(url: str) -> str:
    import segno

    return segno.make_qr(url, error="m").svg_data_uri(scale=5, light="white")


def as_text(url: str) -> str:
    import segno

    drawn = io.StringIO()
    segno.make_qr(url).terminal(drawn, compact=True, border=2)
    # The blocks are the light modules. White on black is set, or a light terminal would show the code inverted.
    return "\n".join(f"\x1b[97;40m{line}\x1b[0m" for line in drawn.getvalue().splitlines())
