"""The command line: `report` and `export`."""

import argparse
import math
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from .export import FIGURE_FORMATS, export
from .files import RESULTS, InputError, format_of
from .iohprofiler import write_iohprofiler
from .report import GENERATOR, build_pages, to_html
from .results import Results
from .study import Study
from .tables import WRITERS

FORMATS = (*WRITERS, *FIGURE_FORMATS, "ioh")


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"skerry-analysis: {message}; see {self.prog} --help\n")


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        if not 0 <= (options.tolerance or 0) < math.inf:
            raise InputError(f"--tolerance is {options.tolerance}; it must be 0 or more")
        options.action(options)
    except InputError as error:
        print(f"skerry-analysis: {error}", file=sys.stderr)
        return 2
    except OSError as error:
        print(f"skerry-analysis: cannot write {options.output}: {error.strerror}", file=sys.stderr)
        return 1
    print(options.output)
    return 0


def _parser() -> argparse.ArgumentParser:
    shared = Parser(add_help=False)
    shared.add_argument("files", nargs="+", type=Path, metavar="FILE.h5",
                        help="results or models; results are taken together as one study")
    shared.add_argument("--reference", metavar="METHOD",
                        help="test the others against it (default: the one that ranks first)")
    shared.add_argument("--tolerance", type=float, metavar="E",
                        help="errors up to E count as solved and tie (default: 1e-8)")
    shared.add_argument("--run", type=int, metavar="N", help="describe only run N, counted from 0")
    shared.add_argument("--overwrite", action="store_true", help="replace what is at --output")

    parser = Parser(
        prog="skerry-analysis", description="Statistics and figures from skerry's HDF5 files.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    report = commands.add_parser("report", parents=[shared], help="write one HTML page")
    report.add_argument("-o", "--output", type=Path, default=Path("report.html"),
                        help="default: %(default)s")
    report.set_defaults(action=_report)
    exports = commands.add_parser("export", parents=[shared],
                                  help="write tables, figures and IOHanalyzer's data")
    exports.add_argument("-o", "--output", type=Path, required=True, metavar="FOLDER")
    exports.add_argument("--format", default="csv,tex,pdf", metavar="F[,F...]",
                         help=f"any of {', '.join(FORMATS)}, or all (default: %(default)s)")
    exports.set_defaults(action=_export)
    return parser


def _report(options: argparse.Namespace) -> None:
    output: Path = options.output
    _check_place(options)
    if output.is_dir():
        raise InputError(f"{output}: a folder; --output names the page, as in report.html")
    if _names_a_format(output):
        raise InputError(f"{output}: a report is an HTML page; the export command writes "
                         f"{output.suffix} files")
    if output.is_file() and not options.overwrite:
        with output.open("rb") as file:
            start = file.read(500)
        if start and GENERATOR.encode() not in start:
            raise InputError(f"{output}: it exists and is not a report; --overwrite replaces it")
    pages = build_pages(options.files, options.reference, options.tolerance, options.run)
    output.write_bytes(to_html(pages).encode(errors="replace"))


def _export(options: argparse.Namespace) -> None:
    folder: Path = options.output
    formats = [name.strip().lower() for name in options.format.split(",")]
    if unknown := sorted(set(formats) - {*FORMATS, "all"}):
        raise InputError(f"--format {unknown[0]}: choose from {', '.join(FORMATS)} and all")
    _check_place(options)
    if folder.is_file() or (_names_a_format(folder) and not folder.exists()):
        raise InputError(f"{folder}: --output names a folder, which gets a file for each table")
    if folder.exists() and any(folder.iterdir()) and not options.overwrite:
        raise InputError(f"{folder}: it is not empty; --overwrite replaces files of the same name")
    results = [path for path in options.files if format_of(path) == RESULTS]
    if "ioh" in formats and not results:
        raise InputError("--format ioh needs the results of skerry run, not a model")
    formats = list(FORMATS) if "all" in formats else formats

    pages = build_pages(options.files, options.reference, options.tolerance, options.run)
    folder.mkdir(exist_ok=True)
    export(pages, folder, formats)
    if "ioh" in formats and results:
        write_iohprofiler(Study(Results(results)), folder / "ioh")


def _names_a_format(output: Path) -> bool:
    return output.suffix.lower()[1:] in (*WRITERS, *FIGURE_FORMATS)


def _check_place(options: argparse.Namespace) -> None:
    output: Path = options.output
    if not output.parent.is_dir():
        raise InputError(f"{output}: there is no folder {output.parent}")
    if output.exists() and any(path.exists() and output.samefile(path) for path in options.files):
        raise InputError(f"{output}: it is one of the inputs; choose another --output")
