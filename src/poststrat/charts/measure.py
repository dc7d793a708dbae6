"""A question's shares are written in per cent, and its means to a fitting precision."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

AMOUNTS = ["estimate", "lower", "upper", "raw", "direct", "uncalibrated", "truth"]


@dataclass(frozen=True)
class Measure:
    is_share: bool
    digits: int = 1
    level: float = 0.9

    @classmethod
    def of(cls, estimates: pd.Series, is_share: bool, level: float) -> "Measure":
        """Choose a measure. Means get enough digits to tell a hundredth of their range."""
        if is_share:
            return cls(True, 1, level)
        size = estimates.max() - estimates.min() or estimates.abs().max()
        digits = 2 - int(np.floor(np.log10(size))) if size > 0 else 2
        return cls(False, int(np.clip(digits, 0, 12)), level)

    @property
    def label(self) -> str:
        return "Share (%)" if self.is_share else "Mean"

    @property
    def interval(self) -> str:
        return f"{100 * self.level:g}% interval"

    def shown(self, table: pd.DataFrame) -> pd.DataFrame:
        """Scale and round a table's amounts for people."""
        amounts = table[table.columns.intersection(AMOUNTS)].astype(float)
        scaled = (amounts * (100 if self.is_share else 1)).round(self.digits) + 0.0
        return table.assign(**{str(name): column for name, column in scaled.items()})

    def written(self, shown: float) -> str:
        return "" if np.isnan(shown) else f"{shown:,.{self.digits}f}"
