"""The bound on the work for one file. It counts steps, so a file fares alike on any machine."""

STEPS = 2_000_000  # a step is about the time that it takes to try one word against one pattern
SENTENCE = 5  # steps
FINDING = 2_000  # steps, which also bounds the findings that the rest of the run must handle


class OverBudget(Exception):
    pass


class StepBudget:
    def __init__(self) -> None:
        self.left = STEPS

    @property
    def is_spent(self) -> bool:
        return self.left < 0

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise OverBudget
