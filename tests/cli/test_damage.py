"""Damaged files are refused, and files that a user has annotated or repacked are not."""

import shutil

import h5py
import pytest

from support import damage
from support.program import run_command


@pytest.mark.parametrize("kind", [damage.Results, damage.Checkpoint, damage.FittedModel])
def test_a_flipped_bit_is_refused(skerry, kind):
    subject = kind(skerry)
    # The superblock's version and end of data, by which the seal is found, and the seal itself.
    delicate = [8 * 8, 8 * 8 + 1, 28 * 8 + 2, 35 * 8 + 7, 8 * subject.size - 1,
                8 * (subject.size - 12)]
    for counts in (subject.flip_at_random(10), subject.flip(delicate)):
        assert [list(verdicts) for verdicts in counts.values()] == [["refused"]] * 3


def test_large_columns_are_checked_when_they_are_read(skerry):
    subject = damage.LargeResults(skerry)
    with h5py.File(skerry.folder / "file.h5") as file:
        chunk = file["trace/best"].id.get_chunk_info(0)
    assert subject.flip([8 * chunk.byte_offset + 100]) == {
        "show": {"harmless": 1}, "merge": {"refused": 1}, "analysis": {"refused": 1}}
    with h5py.File(skerry.folder / "file.h5") as file, pytest.raises(OSError):
        file["trace/best"][:]

    sound = subject.files["file.h5"]
    for start, size in ((chunk.byte_offset, chunk.size), (len(sound) - 4096, 4096)):
        wiped = sound[:start] + bytes(size) + sound[start + size:]
        for reader in subject.readers():
            assert subject.verdict(reader, {"file.h5": wiped}) == "refused"


def annotate(path):
    with h5py.File(path, "r+") as file:
        file.attrs["note"] = "for the paper"
        file["mine"] = [1, 2, 3]


def open_for_writing(path):
    h5py.File(path, "a").close()


def repack(path):
    if not shutil.which("h5repack"):
        pytest.skip("h5repack is not on PATH")
    run_command("h5repack", path, path.with_name("packed.h5"))
    path.with_name("packed.h5").replace(path)


@pytest.mark.parametrize("edit", [annotate, open_for_writing, repack])
@pytest.mark.parametrize("kind", [damage.Results, damage.FittedModel])
def test_a_users_edit_is_no_damage(skerry, kind, edit):
    subject, path = kind(skerry), skerry.folder / "file.h5"
    edit(path)
    assert subject.show() == subject.truth["show"]
    assert subject.analysis() == subject.truth["analysis"]
    if kind is damage.Results:  # whose numbers are still checked
        subject.files["file.h5"] = path.read_bytes()
        with h5py.File(path) as file:
            place = file["runs/best"].id.get_chunk_info(0).byte_offset
        assert subject.flip([8 * place])["show"] == {"refused": 1}
