"""What kind of image a file is, by its first bytes or else by its name."""

import os
import re
from dataclasses import dataclass

HEAD_BYTES = 132
READABLE = "PNG, JPEG, TIFF, PGM, BMP, GIF, WebP, AVIF, HEIC, JPEG XL or JPEG 2000"


@dataclass(frozen=True, eq=False)
class Format:
    name: str
    decoder: str | None
    """A module of `decoders`. None if the format is unsupported."""
    suffixes: str
    start: bytes
    """A regular expression."""


_BRAND = rb".{4}ftyp(?:.{4}){0,8}?"
TIFF = Format("TIFF", "tiff", "tif tiff btf tf8", rb"II[*+]\0|MM\0[*+]")
CAMERA_RAW = Format(
    "camera RAW",
    None,
    "3fr arw cr2 cr3 crw dcr dng erf fff gpr iiq k25 kdc mef mos mrw nef nrw orf pef raf rw2 rwl sr2 srf srw "
    "x3f",
    rb"II\*\0.{4}(?:CR\x02|IIII)|IIR[OS]|MMOR|IIU\0|FUJIFILMCCD|.{6}HEAPCCDR|FOVb|\0MRM|.{4}ftypcrx ",
)
# The first that fits counts: DICOM and RAW can start like a TIFF, and AVIF lists HEIF's brands.
_FORMATS = (
    Format("DICOM", None, "dcm dicom", rb".{128}DICM"),
    CAMERA_RAW,
    TIFF,
    Format("JPEG-LS", None, "jls", rb"\xff\xd8\xff(?:\xf7|\xe8..SPIFF\0.{14}\x06)"),
    Format("JPEG", "jpeg", "jpg jpeg jpe jfif", rb"\xff\xd8\xff"),
    Format("PNG", "png", "png apng", rb"\x89PNG\r\n\x1a\n"),
    Format("PPM", "netpbm", "pbm pgm ppm pnm", rb"P[1-6f]\s+(?:#|\d+\s+[\d#])"),
    Format("BMP", "pillow", "bmp", rb"BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\0\0\0"),
    Format("GIF", "pillow", "gif", rb"GIF8[79]a"),
    Format("WebP", "pillow", "webp", rb"RIFF.{4}WEBP"),
    Format("AVIF", "avif", "avif", _BRAND + rb"avi[fs]"),
    Format("HEIC", "heic", "heic heif hif", _BRAND + rb"(?:he[iv][cxms]|m[is]f1)"),
    Format("JPEG XL", "jpeg_xl", "jxl", rb"\xff\x0a|\0\0\0\x0cJXL \r\n"),
    Format("JPEG 2000", "jpeg_2000", "jp2 j2k j2c jpc jpf jpx jph", rb"\xff\x4f\xff\x51|\0\0\0\x0cjP  \r\n"),
    Format("a Photoshop document", None, "psd psb", rb"8BPS\0"),
    Format("a GIMP document", None, "xcf", rb"gimp xcf"),
    Format("OpenEXR", None, "exr", rb"v/1\x01"),
    Format("Radiance HDR", None, "", rb"#\?(?:RADIANCE|RGBE)"),
    Format("FITS", None, "fits fts", rb"SIMPLE  ="),
    Format("NIfTI", None, "nii", rb"(?!)"),
    Format("a microscope's own format", None, "czi nd2 lif oib oir", rb"ZISRAWFILE"),
    Format("JPEG XR", None, "jxr wdp", rb"II\xbc"),
    Format("PAM or colour PFM", None, "pam", rb"P7\s+[A-Z#]|PF\s+\d+\s+\d"),
    Format("SVG", None, "svg svgz", rb"(?!)"),
    Format("an icon", None, "ico icns", rb"(?!)"),
    Format("Targa", None, "tga", rb"(?!)"),
    Format("PCX", None, "pcx", rb"(?!)"),
    Format("QOI", None, "qoi", rb"qoif"),
    Format("DDS", None, "dds", rb"DDS \x7c\0"),
    Format("Sun raster", None, "", rb"\x59\xa6\x6a\x95"),
    Format("SGI", None, "sgi", rb"\x01\xda[\0\1][\1\2]\0"),
)
_STARTS = re.compile(b"|".join(b"(%s)" % each.start for each in _FORMATS), re.DOTALL)
_BY_SUFFIX = {f".{suffix}": each for each in _FORMATS for suffix in each.suffixes.split()}


def claimed(name: str) -> Format | None:
    return _BY_SUFFIX.get(name[name.rfind(".") :].lower())


def identified(head: bytes, name: str) -> Format | None:
    """Content decides, but most cameras' RAW files are TIFFs that show only a thumbnail."""
    match, by_name = _STARTS.match(head), claimed(name)
    if not (match and match.lastindex):
        return by_name if by_name and not by_name.decoder else None
    found = _FORMATS[match.lastindex - 1]
    return by_name if found is TIFF and by_name is CAMERA_RAW else found


def of_file(path: str | os.PathLike[str]) -> Format | None:
    """Only for regular files: opening a pipe would wait for its writer."""
    try:
        with open(path, "rb", buffering=0) as file:
            return identified(file.read(HEAD_BYTES), os.fspath(path))
    except OSError:
        return None
