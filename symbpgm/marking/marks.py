"""What is said of each line of an answer."""

from dataclasses import dataclass, field
from typing import Literal

from symbpgm.support.wording import Text

Status = Literal["remark", "right", "follows", "rounded", "unknown", "wrong"]
_SEVERITY: tuple[Status, ...] = ("remark", "right", "follows", "rounded", "unknown", "wrong")


@dataclass
class Mark:
    line: int
    text: str
    status: Status = "remark"
    notes: list[Text] = field(default_factory=list)
    diagnoses: list[str] = field(default_factory=list)
    steps: list[bool] = field(default_factory=list)
    """Whether each of its steps holds, of those that deserve credit where they do."""

    def add(self, status: Status, note: Text | None = None) -> None:
        if status == "wrong" and self.status != "wrong":
            self.notes.clear()
        elif status in ("right", "follows") and self.status == "wrong":
            return
        self.status = max(self.status, status, key=_SEVERITY.index)
        if note is not None and note not in self.notes:
            self.notes.append(note)
