"""What titles need to know of Chinese words. Most of it comes from jieba's dictionary."""

from functools import cache

from ...text.chinese import jieba_tokenizer

# By jieba's tag. Words with any other tag (pronouns, adverbs, particles, numbers) are stop words.
_NOUN_SCORES = {
    **dict.fromkeys(("n", "nr", "nrt", "nrfg", "ns", "nt", "nz", "j"), 1.0),
    **dict.fromkeys(("vn", "an", "ng", "k"), 0.7),
    **dict.fromkeys(("l", "s"), 0.2),
    "v": -0.2,
    **dict.fromkeys(("a", "b", "i"), -0.8),
}
_UNKNOWN_SCORE = 0.3
_SUFFIXES = frozenset("性化器率者法机機库庫表图圖权權费費税稅队隊馆館业業学學型式值端层層树樹链鏈码碼")
_STOP_CHARACTERS = frozenset("的了是我你您他她它们們这這那哪么麼吗嗎呢吧啊呀嗯呃哦噢嘛啦哈很也就把被个個些")
_STOP_WORDS = frozenset(
    """
    可能 需要 没有 沒有 进行 進行 使用 具有 包括 包含 成为 成為 作为 作為 认为 認為 觉得 覺得 知道 看到 看看 来说 來說
    来看 來看 来讲 应该 應該 应当 應當 能够 能夠 不能 不会 不會 不得 不到 不同 不要 得到 出来 出來 起来 起來 下来 下來
    开始 開始 表示 出现 出現 存在 提供 时候 時候 东西 東西 事情 样子 樣子 方面 情况 情況 地方 意思 感觉 感覺 好像 比如
    比如说 例如 譬如 谢谢 謝謝 感谢 感謝 大家 老师 老師 有点 有點 有关 有關 相关 相關 可以 还有 還有 只有 只能 无法 無法
    希望 想要 喜欢 发现 發現 发生 發生 变成 變成 变得 属于 屬於 用于 用於 用来 用來 称为 稱為 叫做 类似 類似 所谓 所謂
    如下 所示 例子 部分 允许 允許 导致 導致 告诉 告訴 提到 讲到 说到 找到 带来 帶來 继续 繼續 主要 重要 一定 一般 基本上
    实际上 事实上 有时候 相当于 意味着 确实 肯定 真正 反正 不用 不好 不错 差不多 整体 原来 有所 依照 符合 给予 予以 前款
    因為 對於 關於 通過 透過 已經 現在 然後 雖然 並且 當時 之後 之間 最後 其實 同時 後來 為何 當然 根據 由於 甚至
    """.split()  # noqa: SIM905
)


def cut(text: str) -> list[str]:
    return jieba_tokenizer().lcut(text)


def is_content(word: str) -> bool:
    if len(word) == 1:
        return word in _SUFFIXES
    tag = _tags().get(word)
    if tag is None:  # jieba's guess at a new word
        return _STOP_CHARACTERS.isdisjoint(word) and word not in _STOP_WORDS
    return tag in _NOUN_SCORES and word not in _STOP_WORDS


def noun_score(word: str) -> float:
    return 0.7 if len(word) == 1 else _NOUN_SCORES.get(_tags().get(word, ""), _UNKNOWN_SCORE)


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
