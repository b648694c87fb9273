"""How a format hands its work to the encoder: tasks that run on any thread, and give batches."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeAlias

from .._util.aliases import Bytes, Integers


class TextBatch(NamedTuple):
    """The texts text[starts[i]:ends[i]], in valid UTF-8. A missing value is an empty one.

    Every `cells` texts make one document, with a gap between those that have tokens.
    """

    text: Bytes
    starts: Integers
    ends: Integers
    note: Any = None
    cells: int = 1


class TokenBatch(NamedTuple):
    """The tokens text[starts[i]:ends[i]], in valid UTF-8. A negative end is that Break.

    The last tag_lengths[i] bytes of a token are "/TAG". Unless the tokens are `verbatim`, they are
    respelt as those of text are. A document may go on in the next batch. The text is copied unless
    16 spare bytes follow its last token.
    """

    text: Bytes
    starts: Integers
    ends: Integers
    tag_lengths: Integers | None = None
    verbatim: bool = False
    note: Any = None


Task: TypeAlias = Callable[[], TextBatch | TokenBatch]


@dataclass
class Batches:
    """A file or a column, as tasks of a few milliseconds each.

    One thread at a time takes the next of `tasks`, and runs it at once; so they start in order,
    and a task may wait for the one before it. With `on_workers` any thread may take them, and
    several pieces are read at once. Otherwise the calling thread does, as a stream needs.
    Each of `later_tasks` goes on where the one before ends, but may be taken at the same time.

    Once all have run, `finish` is given the batches' notes in order, for checks across batches.
    """

    tasks: Iterable[Task]
    source: str | None = None
    on_workers: bool = False
    finish: Callable[[list[Any]], None] | None = None
    later_tasks: Iterable[Iterable[Task]] = ()

    def split(self) -> list["Batches"]:
        """A piece for each run of tasks."""
        runs = (self.tasks, *self.later_tasks)
        return [replace(self, tasks=tasks, later_tasks=()) for tasks in runs]
