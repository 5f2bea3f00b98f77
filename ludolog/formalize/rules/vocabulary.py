"""The closed classes of English that the reader leans on."""

from ludolog.english.signs import GAIN_WORDS, LOSS_WORDS
from ludolog.english.words import word_set

CHOOSING = word_set(
    "choose chooses choosing chose chosen decide decides deciding pick picks picking select selects "
    "selecting "
    "opt opts opting option options choice choices weigh weighs weighing consider considers considering "
    "contemplate contemplates contemplating"
)
MODALS = word_set("can may must will could might should would shall")
LIGHT_VERBS = CHOOSING | word_set(
    "play plays playing go goes going use uses using make makes making get gets getting "
    "remain remains remaining focus focuses focusing continue continues say says saying"
)
PAYOFF_WORDS = (
    GAIN_WORDS | LOSS_WORDS | word_set("pay pays paying worth end ends ending leave leaves leaving")
)
PAYOFF_NOUNS = word_set(
    "payoff payoffs profit profits number numbers cell cells entry entries pair pairs score scores utility "
    "utilities figure figures points cost costs amounts values earnings results gains triple triples outcomes"
)
ASIDES = word_set(
    "first then now next again simultaneously independently secretly privately separately only just also "
    "each both either all still finally later instead"
)
CONDITION_OPENERS = word_set("if when whenever should suppose where")
SUBORDINATORS = CONDITION_OPENERS | word_set("after once having without before on upon seeing knowing")
CLAUSE_BREAKS = word_set(", ; : ( ) — – = -> => → while whereas but . ! ?")
FIRST_PERSON = word_set("i me my we us our")
SECOND_PERSON = word_set("you your")
MALE = word_set("he him his")
FEMALE = word_set("she her hers")
THIRD_PERSON = MALE | FEMALE | word_set("it its they them their")
EVERYONE = word_set("both each apiece everyone everybody all neither nobody mutual mutually")
RIVALS = word_set("other others another rival opponent competitor partner latter rest")
COUNTS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
ORDINALS = {
    word: index for index, word in enumerate(["first", "second", "third", "fourth", "fifth", "sixth"])
}
