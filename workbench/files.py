"""What the helpers do with files."""

import codecs
import re
import shutil
import subprocess
import uuid
import zipfile
from pathlib import Path
from xml.etree import ElementTree

MOUNT = Path("/mnt/files")
# The parts of a Word or PowerPoint file that hold its text.
OFFICE_PART = re.compile(r"word/document\.xml|ppt/slides/slide(\d+)\.xml")


def keep_upload(file_paths):
    """Copies a file, or zips several, to where the session's file routes reach it. Returns that path."""
    paths = [Path(path).expanduser() for path in file_paths]
    if not paths:
        raise ValueError("Name at least one file.")
    for path in paths:
        if not path.is_file():
            raise ValueError(f"{path} is not a file.")
    if len({path.name for path in paths}) < len(paths):
        raise ValueError("Two of the files have the same name. Rename one.")
    target = MOUNT / "uploads" / uuid.uuid4().hex / (paths[0].name if len(paths) == 1 else "files.zip")
    target.parent.mkdir(parents=True)
    if len(paths) == 1:
        shutil.copyfile(paths[0], target)
    else:
        with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            for path in paths:
                archive.write(path, path.name)
    return target


def text_of(file_path):
    path = Path(file_path).expanduser().resolve()
    data = path.read_bytes()
    if data.startswith(b"%PDF"):
        return _converted("a PDF", "poppler-utils", ["pdftotext", "-layout", path, "-"])
    if data.startswith((b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\0", b"MM\0*")):
        return _converted("an image", "tesseract-ocr", ["tesseract", path, "-"])
    if data.startswith(b"PK\3\4"):
        return _office_text(path)
    try:
        return data.decode("utf-16" if data[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) else "utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError(f"{path.name} is not UTF-8 or UTF-16 text. If it is text, open it with its encoding.")


def _converted(what, package, command):
    if not shutil.which(command[0]):
        raise ValueError(f"Reading {what} needs {command[0]}. Have the operator install {package} on the server.")
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        raise ValueError(f"{command[0]} could not read the file: {done.stderr.strip()}")
    return done.stdout


def _office_text(path):
    with zipfile.ZipFile(path) as archive:
        parts = sorted(filter(None, map(OFFICE_PART.fullmatch, archive.namelist())), key=lambda m: int(m[1] or 0))
        if not parts:
            raise ValueError(f"{path.name} is a zip archive, but no Word or PowerPoint file. Open it with zipfile.")
        return "\n".join(
            "".join(run.text or "" for run in paragraph.iterfind(".//{*}t"))
            for part in parts
            for paragraph in ElementTree.fromstring(archive.read(part[0])).iterfind(".//{*}p")
        )
