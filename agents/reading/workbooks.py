"""The sheets of an XLSX, XLSB, XLS or ODS workbook as grids."""

import io
from datetime import date, datetime, time
from itertools import product
from typing import Any
from zipfile import ZipFile

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetVisibleEnum

from agents.reading import kinds
from agents.reading.archives import open_archive
from agents.reading.grids import COVERED, Cell, Grid, Row, written
from agents.reading.job import Job
from agents.reading.looks import Look, ods_looks, xls_looks, xlsx_looks
from agents.reading.tidy import one_line


def workbook_grids(data: bytes, job: Job) -> tuple[list[Grid], str]:
    """The visible sheets, and a warning about what could not be read as it is shown."""
    archive = open_archive(data, job) if data.startswith(kinds.ZIP) else None
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        is_shown = {s.name: s.visible == SheetVisibleEnum.Visible for s in workbook.sheets_metadata}
        # Calamine goes first, since it refuses a sheet that spans too many cells.
        sheets = [workbook.get_sheet_by_name(name) for name, shown in is_shown.items() if shown]
    except PasswordError:
        raise job.encrypted() from None
    except CalamineError as error:
        if "limit exceeded" in str(error):
            raise job.unreadable(
                "has a sheet that spans too many cells. Delete any stray cells far from the table."
            ) from None
        raise job.damaged() from None
    looks, grids, warnings = _looks(data, archive), [], []
    if looks is None:
        warnings.append("Its number formats were not read, so 7.5% is 0.075. Save it as XLSX.")
    if hidden := [f'"{one_line(name)}"' for name, shown in is_shown.items() if not shown]:
        warnings.append(f"Hidden sheets were left out: {', '.join(hidden)}. Unhide any you need.")
    for sheet in sheets:
        look = (looks or {}).pop(sheet.name, Look())
        grids.append(grid := _grid(sheet, look))
        warnings += _warnings(grid, look, (sheet.start or (0, 0))[1])
    warning = f"{job.name}: {' '.join(warnings)}" if warnings else ""
    if warning and not any(grid.rows for grid in grids):
        raise job.unreadable(f"shows no values. {' '.join(warnings)}")
    return [grid for grid in grids if grid.rows], warning


def _looks(data: bytes, archive: ZipFile | None) -> dict[str, Look] | None:
    try:
        if archive is None:
            return xls_looks(data)
        if "content.xml" in archive.namelist():
            return ods_looks(archive)
        return xlsx_looks(archive) if "xl/workbook.xml" in archive.namelist() else None
    except MemoryError:
        raise
    except Exception:  # The values have been read, and are worth having without their looks.
        return None


def _grid(sheet: Any, look: Look) -> Grid:
    top, left = sheet.start or (0, 0)
    cells = sheet.to_python()
    height, width = len(cells), len(cells[0]) if cells else 0
    unsaved = set(look.unsaved)
    for line, row in enumerate(cells, top):
        for column, value in enumerate(row, left):
            cell = "" if unsaved and (line, column) in unsaved else _cell(value)
            if not isinstance(cell, str | bool) and (show := look.shows.get((line, column))):
                cell = show(cell)
            row[column - left] = cell
    for (first, start), (last, end) in sheet.merged_cell_ranges or look.merged:
        lines = range(first - top, min(last - top + 1, height))
        columns = range(start - left, min(end - left + 1, width))
        if lines and columns and first >= top and start >= left:
            label = cells[lines[0]][columns[0]]
            for line, column in product(lines, columns):
                if column > columns[0]:
                    cells[line][column] = COVERED
                elif type(label) is str or label in range(1900, 2101):
                    cells[line][column] = label  # Merged down, it belongs to each of its rows.
    rows = (Row(line, row) for line, row in enumerate(cells, top + 1))
    return Grid([row for row in rows if row.filled], sheet=one_line(sheet.name))


def _warnings(grid: Grid, look: Look, left: int) -> list[str]:
    warnings = []
    if look.unsaved:
        warnings.append(
            f'The formulas in sheet "{grid.sheet}" have no stored values, from row '
            f"{min(look.unsaved)[0] + 1} on, and were read as empty. Open the file in a "
            "spreadsheet program and save it again."
        )
    hidden = {column - left for column in look.hidden_columns}
    if any(
        row.line - 1 in look.hidden_rows
        or (hidden and any(cell != "" for n, cell in enumerate(row.cells) if n in hidden))
        for row in grid.rows
    ):
        warnings.append(f'Sheet "{grid.sheet}" has hidden rows or columns, which were read too.')
    return warnings


def _cell(value: object) -> Cell:
    if isinstance(value, float):
        # Spreadsheets show 15 digits; the rest is rounding noise.
        return int(value) if value.is_integer() and abs(value) < 1e15 else float(f"{value:.15g}")
    if isinstance(value, int):
        return value
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return value.isoformat() if isinstance(value, date | time) else written(str(value))
