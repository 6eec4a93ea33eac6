"""What a node's definition tells the router, beyond its descriptions."""

from functools import cache

from reachnet.nodes.definition import NodeDefinition
from reachnet.nodes.properties import choices_of, names_in, pattern_of, property_of, required_in
from reachnet.text.mood import is_inquiry
from reachnet.text.patterns import lazy_regex
from reachnet.text.phrases import name_words
from reachnet.text.references import CODE_WORDS, noun_of
from reachnet.text.terms import stem, word_list

_MAX_VALUES = 100
_TELLS_IN_CHINESE = lazy_regex("查|获取|搜索|检索|读取|列出|显示|计算|统计")
_CHANGES_IN_CHINESE = lazy_regex("取消|退款|删除|修改|更改|关闭|重启|创建|新建|发送|支付|撤销")


def acts(definition: NodeDefinition) -> bool:
    """Needing approval does not settle it: a search may need one, and a careless refund none."""
    if definition.type == "agent" or any(map(is_inquiry, definition.examples)):
        return False
    name = [*map(stem, name_words(definition.id.rpartition(":")[2]))]
    lead = (name_words(definition.description) or [""])[0]
    telling, changing = _stems("telling"), _stems("changing")
    if name[:2] in (["check", "in"], ["check", "out"]):
        return True
    if stem(lead) in changing or _CHANGES_IN_CHINESE.match(lead):
        return True
    if stem(lead) in telling or _TELLS_IN_CHINESE.match(lead):
        return False
    return definition.dangerous and (name[0] in changing or telling.isdisjoint(name))


@cache
def _stems(kind: str) -> frozenset[str]:
    return frozenset(map(stem, word_list(kind)))


def patterns_of(definition: NodeDefinition) -> dict[str, str]:
    root = definition.parameters
    patterns = {name: pattern_of(property_of(root, name)[0]) for name in names_in(root)}
    return {name: pattern for name, pattern in patterns.items() if pattern}


def dated_by(definition: NodeDefinition) -> list[str]:
    root = definition.parameters
    schemas = {name: property_of(root, name)[0] for name in required_in(root)}
    if not any(schema.get("format") == "date" for schema in schemas.values()):
        return []
    codes = (n for n, s in schemas.items() if "pattern" in s or CODE_WORDS & {*name_words(n)[-1:]})
    return [noun for noun in map(noun_of, codes) if noun]


def values_of(definition: NodeDefinition) -> list[str]:
    """An optional choice, such as a priority, says nothing of what the skill is about."""
    values: list[object] = []
    for name in required_in(definition.parameters):
        schema, _ = property_of(definition.parameters, name)
        values += choices_of(schema)
        if isinstance(aliases := schema.get("aliases"), dict):
            values += [a for each in aliases.values() if isinstance(each, list) for a in each]
    words = (value for value in values if isinstance(value, str) and not value.isdecimal())
    return [word for word in dict.fromkeys(words) if len(word.encode()) > 2][:_MAX_VALUES]
