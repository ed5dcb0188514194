"""Builds small files of each format for the readers' tests. Every company in them is fictional."""

import io

from truenib.index.readers import read_bytes


def passages(name, content):
    return read_bytes(name, content.encode() if isinstance(content, str) else content).passages


def texts(name, content):
    return [passage.text for passage in passages(name, content)]


def readings(name, content):
    return [(r.label, r.column, r.value, r.unit) for passage in passages(name, content) for r in passage.readings]


def saved(document, *arguments):
    stream = io.BytesIO()
    document.save(stream, *arguments)
    return stream.getvalue()


def pdf(*pages, trailer=""):
    """Each page is a list of (x, y from the top, text) or (x, y, text, size), in the order of drawing."""
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
    ]
    for page in pages:
        stream = "\n".join(_drawn(*item) for item in page)
        objects += [
            "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources << /Font << /F 3 0 R >> >> "
            f"/Contents {len(objects) + 2} 0 R >>",
            f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream",
        ]
    body, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010d} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    size = len(objects) + 1
    end = f"xref\n0 {size}\n{table}trailer\n<< /Size {size} /Root 1 0 R {trailer} >>\nstartxref\n{len(body)}\n%%EOF"
    return (body + end).encode("cp1252")


def _drawn(x, y, text, size=10):
    escaped = text.replace("(", r"\(").replace(")", r"\)")
    return f"BT /F {size} Tf {x} {792 - y} Td ({escaped}) Tj ET"
