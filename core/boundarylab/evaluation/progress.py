"""Long work reports the share that is done. The listener may raise, which stops the work."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Progress = Callable[[float], None]
Item = TypeVar("Item")


def silent(share: float) -> None:
    """The listener for work that nobody watches."""


def steps(items: Sequence[Item], progress: Progress) -> Iterator[tuple[Item, Progress]]:
    """Each item, with a listener for its own part of the work."""

    def part(at: int) -> Progress:
        return lambda share: progress((at + share) / len(items))

    for at, item in enumerate(items):
        progress(at / len(items))
        yield item, part(at)
