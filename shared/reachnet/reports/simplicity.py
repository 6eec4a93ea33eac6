"""The part of Jinja that a user's template may use."""

from jinja2 import nodes

from reachnet.errors import UsageError

# With no calls, assignments or arithmetic, and no loop within a loop, rendering is always brief.
_ALLOWED = (
    *(nodes.Output, nodes.TemplateData, nodes.Name, nodes.Const, nodes.Getattr, nodes.Getitem),
    *(nodes.If, nodes.CondExpr, nodes.Compare, nodes.Operand, nodes.Not, nodes.And, nodes.Or),
    *(nodes.For, nodes.Filter, nodes.Test),
)
_FILTERS = ("capitalize", "default", "first", "last", "length", "lower", "reverse", "upper")


def require_simple(tree: nodes.Template) -> None:
    for node in tree.find_all(nodes.Node):
        problem = "" if isinstance(node, _ALLOWED) else type(node).__name__
        if isinstance(node, nodes.Filter) and node.name not in _FILTERS:
            problem = f"the filter {node.name}"
        if isinstance(node, nodes.For):
            is_constant = isinstance(node.iter, nodes.Const) or node.iter.find(nodes.Const)
            problem = "a nested loop, or one over a constant," * bool(
                is_constant or node.find(nodes.For)
            )
        if problem:
            raise UsageError(
                f"Line {node.lineno} of the template: {problem} is not allowed. "
                f"Use variables, if, for, and the filters {', '.join(_FILTERS)}."
            )
