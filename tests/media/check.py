"""Packs files that real encoders made and exiftool tagged, and compares the copies with them."""

import json
import shlex
import struct
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import samples
from wire import Studio

AI = "http://cv.iptc.org/newscodes/digitalsourcetype/trainedAlgorithmicMedia"
KEPT = [
    "Orientation",
    "Rotation",
    "Copyright",
    "CopyrightNotice",
    "Rights",
    "DigitalSourceType",
    "ProfileDescription",
]
XMP = f"-XMP:Rights=Owner -XMP:DigitalSourceType={AI} -XMP:Title=SECRET -XMP:GPSLatitude=55.7"
PHOTO = f"{XMP} -EXIF:GPSLatitude=55.7 -Make=SECRET -SerialNumber=SECRET -Orientation#=6"
IPTC = "-IPTC:City=SECRET -IPTC:CopyrightNotice=Owner"
VIDEO = (
    f"{XMP} -Keys:GPSCoordinates=55.7,37.6 -UserData:GPSCoordinates=55.7,37.6 -Keys:Model=SECRET"
)
FFMPEG = "ffmpeg -v error -f lavfi -i testsrc=d=1:s=160x120 -f lavfi -i sine=d=1"
TAGS = "-metadata comment=SECRET -metadata copyright=Owner"
MAKE = {
    "a.jpg": "convert ../in.png -profile ../p.icc",
    "progressive.jpg": "convert ../in.png -interlace JPEG",
    "a.png": "convert ../in.png -profile ../p.icc -set workflow SECRET",
    "a.webp": "convert ../in.png -profile ../p.icc",
    "a.heic": "heif-enc -t 64 ../in.png -o",
    "a.avif": "avifenc -s 10 --icc ../p.icc ../in.png",
    "a.mp4": f"{FFMPEG} {TAGS} -movflags +faststart",
    "keys.mp4": f"{FFMPEG} {TAGS} -metadata workflow=SECRET -movflags use_metadata_tags",
    "drone.mp4": f"{FFMPEG} -i ../path.srt -c:s mov_text",
    "pcm.mov": f"{FFMPEG} {TAGS} -c:a pcm_s16le -timecode 01:00:00:00",
    "fragments.mp4": f"{FFMPEG} {TAGS} -movflags frag_keyframe+empty_moov",
    "plain.mp4": FFMPEG,
    "plain.mov": FFMPEG,
    "plain.jpg": "ffmpeg -v error -i ../in.png",
    "plain.png": "ffmpeg -v error -i ../in.png",
    "plain.webp": "cwebp ../in.png -o",
    "plain.avif": "avifenc -s 10 ../in.png",
    "plain.heic": "heif-enc ../in.png -o",
}


def run(command: str, folder: Path) -> bytes:
    done = subprocess.run(shlex.split(command), cwd=folder, capture_output=True, check=False)
    assert done.returncode == 0, (command, done.stderr)
    return done.stdout


def make(folder: Path) -> None:
    run("ffmpeg -v error -f lavfi -i testsrc=s=320x240 -frames:v 1 ../in.png", folder)
    run("convert ../in.png -resize 32x32 -set comment SECRET ../small.jpg", folder)
    tag = b"desc\0\0\0\0\0\0\0\5Wide\0".ljust(400, b"\0")
    header = struct.pack(
        ">I4xI12s12x4s28x3I", 544, 0x02100000, b"mntrRGB XYZ ", b"acsp", 63190, 65536, 54061
    )
    (folder / "../p.icc").write_bytes(
        header.ljust(128, b"\0") + struct.pack(">I4sII", 1, b"desc", 144, 400) + tag
    )
    (folder / "../path.srt").write_text(
        "1\n00:00:00,000 --> 00:00:01,000\n[latitude: 55.7] SECRET\n"
    )
    for name, command in MAKE.items():
        run(f"{command} {name}", folder)
    tagged = "exiftool -m -overwrite_original"
    run(
        f"{tagged} {PHOTO} -EXIF:Copyright=Owner a.jpg progressive.jpg a.png a.webp a.heic a.avif",
        folder,
    )
    run(
        f"{tagged} {IPTC} -ThumbnailImage<=../small.jpg a.jpg a.png",
        folder,
    )
    run(f"{tagged} {VIDEO} -Rotation=90 a.mp4 pcm.mov", folder)
    run("convert a.jpg converted.png", folder)
    with (folder / "a.jpg").open("ab") as motion_photo:
        motion_photo.write((folder / "a.mp4").read_bytes())


def pixels(folder: Path, name: str) -> bytes:
    if name.endswith((".heic", ".avif")):
        run(
            f"{'heif-convert' if name.endswith('.heic') else 'avifdec'} {name} ../decoded.y4m",
            folder,
        )
        return (folder / "../decoded.y4m").read_bytes()
    if name.endswith((".mp4", ".mov")):
        return run(f"ffmpeg -v error -xerror -i {name} -map 0:v -map 0:a -f framemd5 -", folder)
    return run(f"convert {name} -auto-orient rgba:-", folder)


def tags(folder: Path, name: str) -> dict[str, object]:
    return dict(json.loads(run(f"exiftool -j -a -u -ee {name}", folder))[0])


def main(binary: Path, scratch: Path) -> None:
    run(f"{binary} init studio", scratch)
    with Studio(binary, scratch / "studio") as studio:
        made = samples.project(studio, samples.Prose(), "p", "Post")
        make(made)
        revision = samples.make_ready(studio, "p")
        package = studio.ok(
            "project_delivery", slug="p", action="package", expected_revision=revision
        )
    run(f"{binary} verify {package['path']}", scratch)
    with zipfile.ZipFile(package["path"]) as archive:
        archive.extractall(scratch / "client")
    packed, removed = (
        scratch / "client/deliverables",
        {it["name"]: it["removed"] for it in package["cleaned"]},
    )
    for name in [*MAKE, "converted.png"]:
        old, new = (made / name).read_bytes(), (packed / name).read_bytes()
        before, after = tags(made, name), tags(packed, name)
        kept = [tag for tag in KEPT if tag in before]
        print(name, "lost", removed.get(name), "and kept", kept)
        assert name.startswith("plain") == (old == new) == (name not in removed)
        assert b"SECRET" not in new and "SECRET" not in str(after)
        assert not [tag for tag in after if tag.startswith(("GPS", "Thumbnail", "Error"))], after
        assert after.get("Warning") in (None, before.get("Warning")), after["Warning"]
        assert [after.get(tag) for tag in kept] == [before[tag] for tag in kept], after
        assert pixels(made, name) == pixels(packed, name)
    assert b"thumbnail:" in run("heif-info a.heic", made)
    assert b"thumbnail:" not in run("heif-info a.heic", packed)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]).resolve(), Path(temporary))
