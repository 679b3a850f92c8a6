"""Checks the seal that follows a file's HDF5 data, as src/store/hdf5_seal.cpp writes it."""

import os
import struct
import zlib
from typing import BinaryIO

SUPERBLOCK = b"\x89HDF\r\n\x1a\n\x02"
END_OFFSET = 28  # where the superblock gives the end of the HDF5 data
RANGE = struct.Struct("<QQ")
CHECKSUM_BYTES = 4
BLOCK_BYTES = 1 << 18
LONGEST_SEAL = 1 << 28


def seal_is_broken(file: BinaryIO) -> bool:
    """False, too, for a file that has no seal."""
    head = file.read(END_OFFSET + 8)
    if not head.startswith(SUPERBLOCK):
        return False
    data_end = int.from_bytes(head[END_OFFSET:], "little")
    length = file.seek(0, os.SEEK_END) - data_end
    if length == 0:
        return False
    if not RANGE.size < length <= LONGEST_SEAL or length % RANGE.size != CHECKSUM_BYTES:
        return True
    file.seek(data_end)
    ranges, stored = file.read(length - CHECKSUM_BYTES), file.read()
    checksum, reached = zlib.crc32(ranges), 0
    for begin, end in RANGE.iter_unpack(ranges):
        if not reached <= begin <= end <= data_end:
            return True
        file.seek(begin)
        for at in range(begin, end, BLOCK_BYTES):
            checksum = zlib.crc32(file.read(min(BLOCK_BYTES, end - at)), checksum)
        reached = end
    return checksum != int.from_bytes(stored, "little")
