"""The results of statements, and how they show in a terminal and in a notebook."""

from __future__ import annotations

import html
from collections import namedtuple
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any, ClassVar, SupportsIndex, overload

if TYPE_CHECKING:
    import pandas

_SHOWN_ROWS = 60


class Row(tuple[Any, ...]):
    """A tuple whose cells also have names: `row[0]`, `row["word"]` and `row.word` are the same."""

    __slots__ = ()
    # pandas takes a frame's column names from this.
    _fields: ClassVar[tuple[str, ...]] = ()

    def __getitem__(self, key: SupportsIndex | slice | str) -> Any:
        return tuple.__getitem__(self, _position(self._fields, key) if isinstance(key, str) else key)

    def keys(self) -> tuple[str, ...]:
        """The names of the columns, which `dict(row)` uses."""
        return self._fields

    def __repr__(self) -> str:
        return f"Row({', '.join(f'{name}={cell!r}' for name, cell in zip(self._fields, self, strict=True))})"

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore_row, (self._fields, tuple(self))

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...


class Rows(list[Row]):
    """The rows of a statement. `rows[0]` is a row, and `rows["word"]` a list of one column's cells."""

    __slots__ = ("_notes", "columns")

    def __init__(
        self,
        columns: tuple[str, ...] = (),
        tuples: Iterable[tuple[Any, ...]] = (),
        notes: list[str] | Callable[[], list[str]] = list,
    ) -> None:
        list.__init__(self, map(_row_maker(columns), tuples))
        self.columns = columns
        self._notes = notes

    @property
    def notes(self) -> list[str]:
        """What the statement had to tell: the summary of a write, or why there are no rows."""
        if callable(self._notes):
            self._notes = self._notes()
        return self._notes

    def to_pandas(self) -> pandas.DataFrame:
        """A data frame. Unlike `pandas.DataFrame(rows)`, it has the columns even when there are no rows."""
        import pandas

        return pandas.DataFrame(self, columns=list(self.columns))

    @overload
    def __getitem__(self, key: SupportsIndex) -> Row: ...
    @overload
    def __getitem__(self, key: slice) -> Rows: ...
    @overload
    def __getitem__(self, key: str) -> list[Any]: ...
    def __getitem__(self, key: SupportsIndex | slice | str) -> Row | Rows | list[Any]:
        if isinstance(key, str):
            position = _position(self.columns, key)
            return [tuple.__getitem__(row, position) for row in self]
        if isinstance(key, slice):
            return Rows(self.columns, list.__getitem__(self, key))
        return list.__getitem__(self, key)

    def __reduce__(self) -> tuple[Any, ...]:
        return Rows, (self.columns, [tuple(row) for row in self], self.notes)

    def __repr__(self) -> str:
        rows = ",\n ".join(map(repr, self[:_SHOWN_ROWS]))
        return "\n".join([f"[{rows}]", *(f"# {line}" for remark in self._remarks() for line in remark.splitlines())])

    def _repr_html_(self) -> str:
        head = "".join(f"<th>{_isolated(name)}</th>" for name in self.columns)
        body = "".join(f"<tr>{''.join(map(_html_cell, row))}</tr>" for row in self[:_SHOWN_ROWS])
        table = f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>" if head else ""
        remarks = "".join(f"<p>{_isolated(remark)}</p>" for remark in self._remarks())
        # Without these classes, a notebook typesets whatever stands between two dollar signs.
        return f'<div class="tex2jax_ignore mathjax_ignore" dir="ltr">{table}{remarks}</div>'

    def _remarks(self) -> list[str]:
        if len(self) > _SHOWN_ROWS:
            return [f"the first {_SHOWN_ROWS} of {len(self):,} rows"]
        return self.notes if self.columns and not self else []


@lru_cache(maxsize=256)
def _row_maker(columns: tuple[str, ...]) -> Callable[[tuple[Any, ...]], Row]:
    attributes = namedtuple("attributes", columns, rename=True)  # type: ignore[misc]
    row_class: type[Row] = type("Row", (Row, attributes), {"__slots__": (), "_fields": columns})
    return partial(tuple.__new__, row_class)


def _restore_row(columns: tuple[str, ...], cells: tuple[Any, ...]) -> Row:
    return _row_maker(columns)(cells)


def _position(columns: tuple[str, ...], name: str) -> int:
    if name not in columns:
        raise KeyError(f"there is no column {name!r}; the columns are {', '.join(columns)}")
    return columns.index(name)


def _html_cell(cell: object) -> str:
    side = "left" if isinstance(cell, str) else "right"
    return f'<td style="text-align:{side}">{_isolated("" if cell is None else str(cell))}</td>'


def _isolated(text: str) -> str:
    """Text as HTML that runs in its own direction."""
    return f"<bdi>{html.escape(text)}</bdi>"
