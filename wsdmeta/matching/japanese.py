"""The forms of Japanese verbs and adjectives.

With no spaces to say where a word ends, they are listed and looked for, and not lemmatised.
"""

import regex

# For a verb's last kana: the kana of its a, i, e and o stems, and its past and its te form.
VERB_CLASSES = {
    "う": ("わいえお", "った", "って"),
    "く": ("かきけこ", "いた", "いて"),
    "ぐ": ("がぎげご", "いだ", "いで"),
    "す": ("さしせそ", "した", "して"),
    "つ": ("たちてと", "った", "って"),
    "ぬ": ("なにねの", "んだ", "んで"),
    "ぶ": ("ばびべぼ", "んだ", "んで"),
    "む": ("まみめも", "んだ", "んで"),
    "る": ("らりれろ", "った", "って"),
}
AFTER_A_STEM = ("ない", "なかった", "なく", "なければ", "ず")
AFTER_I_STEM = ("ます", "ました", "ません", "ましょう", "たい", "たかった", "ながら")
AFTER_VOWEL_STEM = (*AFTER_A_STEM, *AFTER_I_STEM, "た", "て", "よう")
ADJECTIVE_ENDINGS = ("かった", "く", "ければ")
# Only a verb whose stem ends in i or e may drop its る. A kanji does not show its sound.
VOWEL_STEM = regex.compile(r".*[\p{Han}いきぎしじちにひびみりえけげせぜてでねへべめれ]")
SHORTEST_KANA_STEM = 2


def japanese_forms(word: str) -> list[str]:
    """The regular inflections of a word that ends as a verb or an adjective does."""
    stem, last = word[:-1], word[-1:]
    if len(stem) < SHORTEST_KANA_STEM and not regex.match(r"\p{Han}", stem):
        return []  # its forms would be found everywhere
    if word.endswith("する"):
        return [f"{word[:-2]}し{ending}" for ending in AFTER_VOWEL_STEM] + [f"{word[:-2]}され"]
    if last == "い":
        return [stem + ending for ending in ADJECTIVE_ENDINGS]
    if last not in VERB_CLASSES:
        return []
    stems, past, te = VERB_CLASSES[last]
    a, i, e, o = list(stems)
    if word.endswith("行く"):
        past, te = "った", "って"
    endings = [past, te, f"{e}ば", f"{o}う", f"{a}れ", f"{a}せ"]
    endings += [a + ending for ending in AFTER_A_STEM] + [i + ending for ending in AFTER_I_STEM]
    if last == "る" and VOWEL_STEM.fullmatch(stem):
        endings += [*AFTER_VOWEL_STEM, "させ"]
    return [stem + ending for ending in endings]
