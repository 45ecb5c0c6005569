"""Korean writes particles and endings onto the word before them, with no space."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

# Syllables are taken apart into their letters, since an ending may share one with its stem.
FINAL_CONSONANT = "[\u11a8-\u11c2]"
FINAL_L = "\u11af"
LONGEST_WORD = 60  # letters


def _letters(text: str) -> str:
    return unicodedata.normalize("NFD", text)


def _any_of(forms: str) -> str:
    return f"(?:{_letters(forms).replace(' ', '|')})"


AFTER_A_CONSONANT = _any_of(
    "이 은 을 과 으로 이나 이랑 이란 이든 이며 이고 이라고 이라는 이라도 이면 이에요"
)
AFTER_A_VOWEL = _any_of("가 는 를 와 로 나 랑 란 든 며 라고 라는 라도 예요 다 였다 였습니다 였어요")
AFTER_EITHER = _any_of(
    "들 의 에 에서 에게 께 께서 한테 도 만 뿐 까지 부터 보다 처럼 마다 조차 마저 밖에 만큼 같이 "
    "하고 로서 로써 으로서 으로써 이다 입니다 입니까 인 인가 인데 인지 이었다 이었습니다 이었어요"
)
# Which form a particle takes depends on the sound before it. Other scripts do not show that.
PARTICLES = re.compile(
    f"""(?x)(?:
    (?<![\u1161-\u1175]){AFTER_A_CONSONANT}
    | (?<!{FINAL_CONSONANT}){AFTER_A_VOWEL}
    | (?<={FINAL_L}){_any_of("로")}
    | {AFTER_EITHER}
    ){{1,4}}"""
)
# -ㄴ, -ㄹ, -ㅂ and -ㅆ join the stem's last syllable.
ENDING = _any_of(
    "\u11ab \u11af \u11b8 \u11bb 았 었 겠 시 셨 으 은 을 음 는 습 니 니까 다 다가 다고 다는 다면 "
    "고 지 지만 게 기 면 면서 며 데 던 서 도 도록 야 요 세요 자 라 려고 러 네 죠 아 어 거나"
)
ENDINGS = re.compile(f"{ENDING}{{0,5}}")
# How a stem's last vowel merges with an ending that starts with 아 or 어.
MERGED_VOWELS = {
    _letters(merged)[1]: [_letters(stem)[1] for stem in stems]
    for merged, stems in {
        "아": "아으",
        "어": "어으",
        "애": "애아",
        "여": "여이",
        "와": "오",
        "워": "우",
        "왜": "외",
    }.items()
}
NOUN_INTO_VERB = _letters("하다"), _letters("되다")


@lru_cache(maxsize=1 << 16)
def korean_lemmas(token: str) -> tuple[str, ...]:
    """The token, each noun that it may be with particles, and each verb that it may be a form of.

    With no dictionary, most of these are no words. That is harmless, as nobody teaches them.
    """
    letters = _letters(token)
    if len(letters) > LONGEST_WORD:
        return (token,)
    verbs = list(_verbs(letters))
    nouns = [letters[:i] for i in range(len(letters) - 1, 0, -1) if PARTICLES.fullmatch(letters, i)]
    nouns += [verb.removesuffix(end) for verb in verbs for end in NOUN_INTO_VERB]
    lemmas = (unicodedata.normalize("NFC", lemma) for lemma in (letters, *nouns, *verbs) if lemma)
    return tuple(dict.fromkeys(lemmas))


def _verbs(letters: str) -> Iterator[str]:
    """Dictionary forms, by the regular rules."""
    for i in range(len(letters), 1, -1):
        if ENDINGS.fullmatch(letters, i):
            stem = letters[:i]
            stems = [stem[:-1] + vowel for vowel in MERGED_VOWELS.get(stem[-1], ())]
            if i < len(letters):
                stems.append(stem)
            yield from (stem + _letters("다") for stem in stems)
