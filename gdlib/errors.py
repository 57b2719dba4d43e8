"""The refusal that `fit` gives in place of a meaningless answer."""


class FitError(ValueError):
    """The data has no single best fit. `l2_helps` says whether a penalty would give it one."""

    def __init__(self, message: str, l2_helps: bool = False) -> None:
        remedy = ", or pass l2 above zero, such as l2=0.01." if l2_helps else "."
        super().__init__(message + remedy)
        self.l2_helps = l2_helps
