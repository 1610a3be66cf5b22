"""What `evaluate` returns, with the method that hands over to reports."""

from liarsolve.evaluation.evaluated import EvaluatedPolicy


class Evaluation(EvaluatedPolicy):
    """What `evaluate` found. Values are in a round's unit: the loser scores -1."""

    def cite(self) -> str:
        """BibTeX, and a sentence of method with the command that measures the policy again."""
        from liarsolve.reports.citation import citation
        from liarsolve.reports.evaluation_citation import evaluation_method

        return citation(evaluation_method(self))
