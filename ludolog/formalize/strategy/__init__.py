"""A tournament strategy from English. `function`, `clauses` and `values` translate a model's Python."""

from ludolog.formalize.strategy.asking import WrittenStrategy, formalize_strategy

__all__ = ["WrittenStrategy", "formalize_strategy"]
