"""What titles need to know of English words."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_DETERMINERS = _words("a an the my your his its our their these those every each some any another")
_PREPOSITIONS = _words("of in on for with about from by at into between through against without under during")
_MODALS = _words("can cannot could will would shall should may might must")

BEFORE_A_NOUN = _DETERMINERS | _PREPOSITIONS | {"this", "'s"}
AFTER_A_NOUN = _MODALS | _words("of is are was were has have had which")
BEFORE_A_VERB = _MODALS | _words(
    "to i you we they he she it who which not also be been is are was were very more most too so just really then "
    "don't doesn't didn't can't won't i'm we're you're they're i'll we'll you'll gonna wanna"
)
AFTER_A_VERB = _DETERMINERS | _words("it them him me us this than")

_FUNCTION_WORDS = _words(
    """
    above across after afterwards again ago ahead al all almost alone along already although always am among amongst and
    anybody anyone anything anyway anywhere apart around as aside away back because before behind being below beside
    besides beyond both but despite did do does doing done down due e.g eg either else elsewhere enough especially et
    etc even ever everybody everyone everything everywhere except far few fewer further furthermore having hence her
    here hers herself himself how however i.e ie if indeed inside instead itself later latter least less let like many
    maybe meanwhile mine moreover much myself near neither never nevertheless next no nobody none nor nothing now
    nowhere off often once ones only onto or other others otherwise ours ourselves out outside over own per perhaps
    please plus quite rather regarding same several since somebody somehow someone something sometimes somewhat
    somewhere soon still such that theirs themselves there thereby therefore though throughout thus till together toward
    towards unless unlike until up upon versus via vs well what whatever when whenever where whereas wherever whether
    while whoever whom whose why within yet yours yourself
    one two three four five six seven eight nine ten eleven twelve fifteen twenty thirty forty fifty hundred hundreds
    thousand thousands million billion half first second third last twice mr mrs ms dr hon fig cent ll re ve
    """
)
_FILLERS = _words(
    """
    ah aha alright anyways bit blah bunch bye cause cool couple cuz dunno eh em er erm fine gosh gotta guess guy guys ha
    haha hello hey hi hm hmm huh kay kind kinda kinds lol lot lots mhm mm mm-hmm mmm nah nice nope oh ok okay ooh oops
    pretty right sorry sort sorta sorts stuff sure thank thanks thing things uh uh-huh uhm um way ways whoa wow ya yeah
    yep yes yup goodbye moment today tomorrow yesterday
    """
)
# Words that are common under any subject, and mostly verbs or adjectives.
_EMPTY_WORDS = _words(
    """
    able according allow allowed allowing allows appear appeared appears ask asked asking asks available became become
    becomes becoming began begin begins begun believe believed believes best better bring brings brought called came
    certain come comes coming consider considered consist consisted consists contain contained containing contains
    continue continued continues depending depends describe described describes different easier easy ensure example
    examples exist exists fact feel feels felt find finds follow followed following follows found gave get gets getting
    give given gives giving go goes going gone good got gotten happen happened happening happens hear heard held
    important include included includes including interesting involve involved involves keep keeps kept knew know known
    knows led look looked looking looks made make makes making mean means meant mentioned necessary need needed needs
    occur occurred occurs particular possible provide provided provides providing put puts putting refer refers remain
    remained remains remember require required requires said saw say saying says see seeing seem seemed seems seen sees
    show showed showing shown shows similar suggest suggested suggests suppose take taken takes taking talk talked
    talking tell telling tells tend tends think thinking thinks thought told took tried tries try trying understand use
    used uses using various want wanted wants went whole wrote
    """
)
_STOP_WORDS = BEFORE_A_NOUN | AFTER_A_NOUN | BEFORE_A_VERB | AFTER_A_VERB | _FUNCTION_WORDS | _FILLERS | _EMPTY_WORDS
_NOT_ADVERBS = _words("early family assembly supply anomaly monopoly italy sicily butterfly rally belly jelly daily")
_CONTRACTIONS = ("n't", "'re", "'ve", "'ll", "'d", "'m")
_NOUN_ENDINGS = ("tion", "sion", "ment", "ness", "ity", "ance", "ence", "ism", "ship", "ogy", "ure", "ist", "er", "or")
_OTHER_ENDINGS = ("ous", "ful", "less", "able", "ible", "ive", "ical", "ial", "ual", "nal", "ic", "ize", "ify")


def is_content(word: str) -> bool:
    is_adverb = len(word) > 4 and word.endswith("ly") and word not in _NOT_ADVERBS
    return not (word in _STOP_WORDS or is_adverb or word.endswith(_CONTRACTIONS))


def stem(word: str) -> str:
    """The singular, near enough to count a word's two forms as one."""
    if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "us", "is", "ics")):
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "shes", "ches", "xes")) else word[:-1]


def noun_score(stem: str, votes: int, uses: int) -> float:
    """Add what a word's ending says of it to the votes of the words beside it."""
    if len(stem) >= 5:
        if stem.endswith("ed") and not stem.endswith("eed"):
            return -5.0  # a participle all but rules a phrase out
        votes += stem.endswith(_NOUN_ENDINGS) - stem.endswith(_OTHER_ENDINGS)
    return votes / (uses + 1)
