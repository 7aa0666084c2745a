"""What titles need to know of Chinese words. Most of it comes from jieba's dictionary."""

from functools import cache

from ..text.chinese import jieba_tokenizer, simplified

# By jieba's tag. Words with any other tag (pronouns, adverbs, particles, numbers) are stop words.
_NOUN_SCORES = {
    **dict.fromkeys(("n", "ns", "nt", "nz", "j"), 1.0),
    **dict.fromkeys(("vn", "an", "ng", "k"), 0.7),
    **dict.fromkeys(("l", "s", "nr", "nrt", "nrfg"), 0.2),
    "v": -0.2,
    **dict.fromkeys(("a", "b", "i"), -0.8),
}
_UNKNOWN_SCORE = 0.3
# A single character can only follow another word, as in 充电宝.
_NOUN_TAGS = ("n", "ng", "nr", "nz")
_SUFFIXES = frozenset("性化器率者法机库表图权费税队馆业学型式值端层树链码")
_STOP_CHARACTERS = frozenset("的了是我你您他她它们这那哪么吗呢吧啊呀嗯呃哦噢嘛啦哈很也就把被个些时事话点样")
_STOP_WORDS = frozenset(
    """
    可能 需要 没有 进行 使用 具有 包括 包含 成为 作为 认为 觉得 知道 看到 看看 来说 来看 来讲 应该 应当
    能够 不能 不会 不得 不到 不同 不要 得到 出来 起来 下来 开始 表示 出现 存在 提供 时候 东西 事情 样子
    方面 情况 地方 意思 感觉 好像 比如 比如说 例如 譬如 谢谢 感谢 大家 老师 有点 有关 相关 可以 还有 只有
    只能 无法 希望 想要 喜欢 发现 发生 变成 变得 属于 用于 用来 称为 叫做 类似 所谓 如下 所示 例子 部分
    允许 导致 告诉 提到 讲到 说到 找到 带来 继续 主要 重要 一定 一般 基本上 实际上 事实上 有时候 相当于 意味着 确实
    肯定 真正 反正 不用 不好 不错 差不多 整体 原来 有所 依照 符合 给予 予以 前款 透过 问题 内容 过程 角度
    层面 程度 话题 朋友 嘉宾 主持人 聊聊 讲讲 试试 看起来 注意 参见 拥有 位于 来自 受到 获得 高于 低于 有着 有著
    """.split()  # noqa: SIM905
)


def cut(text: str) -> list[str]:
    """The words, in Simplified characters of the same length."""
    return jieba_tokenizer().lcut(simplified(text))


def is_content(word: str) -> bool:
    if len(word) == 1:
        return word in _SUFFIXES or (_tags().get(word) in _NOUN_TAGS and word not in _STOP_CHARACTERS)
    tag = _tags().get(word)
    if tag is None:  # jieba's guess at a new word
        return _STOP_CHARACTERS.isdisjoint(word) and word not in _STOP_WORDS
    return tag in _NOUN_SCORES and word not in _STOP_WORDS


def noun_score(word: str) -> float:
    if len(word) == 1:
        return 0.7 if word in _SUFFIXES else _UNKNOWN_SCORE
    return _NOUN_SCORES.get(_tags().get(word, ""), _UNKNOWN_SCORE)


def frequency(word: str) -> float:
    """The word's share of running text."""
    tokenizer = jieba_tokenizer()
    return tokenizer.FREQ.get(word, 0) / tokenizer.total


@cache
def _tags() -> dict[str, str]:
    """Read directly, as `jieba.posseg` loads much more and tags slowly."""
    with jieba_tokenizer().get_dict_file() as file:
        fields = file.read().decode().split()
    shared: dict[str, str] = {}
    return {word: shared.setdefault(tag, tag) for word, tag in zip(fields[::3], fields[2::3], strict=True)}
