"""What goes wrong in summaries of pasted articles: a case for each kind, all written for this file.

Each case is a text, a pattern that its summary must have, and one that it must not.
"""

import re

import pytest
from trace_checks import assert_true_trace

import editksum

REST = (
    " Islanders have asked for the change at every public meeting since the winter. The crossing"
    " takes fifty minutes in calm weather. A survey of passengers will be held in the autumn. The"
    " company employs eighty people and owns three boats. Timetables are posted at both piers."
)
KOREAN_REST = (
    " 군은 지난봄부터 섬 주민들의 의견을 여러 차례 들었다. 배를 만드는 데에는 모두 85억 원이 든다."
    " 새 배는 한 번에 승객 300명과 차량 40대를 실어 나른다. 운임은 지금과 같은 수준으로 유지된다."
    " 낡은 배는 내년 가을에 해체될 예정이다."
)
FARES = "Skerrow Ferries will cut its fares by a fifth in May, the first fall in ten years."
FERRY = "가람군이 내년 봄부터 솔섬 항로에 새 여객선을 띄운다고 7일 밝혔다."

CASES = {
    "a number without its zero": (
        f"Skerrow Ferries will raise its fares by .8 percent in May to pay for a new pier.{REST}",
        "fares",
        r"by \.(?!8)|[^.]8 percent",
    ),
    "a short month": (
        f"Skerrow Ferries will stop its night sailings from Sep. 9 until the spring.{REST}",
        "sailings",
        r"Sep\.(?! 9)",
    ),
    "a short currency": (
        f"Skerrow Ferries will refund Rs. 2,500 to every passenger who was stranded.{REST}",
        "refund",
        r"Rs\.(?! 2)",
    ),
    "two short titles": (
        f"Skerrow Ferries named Asst. Capt. Ines Moor as the master of its new boat.{REST}",
        "named",
        r"^Capt|Asst\.(?! Capt)",
    ),
    "a name with an exclamation mark": (
        f"Tickets from Sailaway! cost a fifth less since the firm bought its only rival.{REST}",
        "Sailaway",
        "Sailaway! Cost",
    ),
    "citations in brackets": (
        f"{FARES}[1] Its first boat sailed in 1921.[2][3]{REST}[citation needed]",
        "fares",
        r"\[|\]",
    ),
    "citations as bare numbers": (
        f"{FARES}14 Cheaper tickets have filled the boats on other routes.15,16{REST}17",
        "fares",
        r"\b1[4-7]\b",
    ),
    "a rumour": (
        "According to a rumour that the owners deny, Skerrow Ferries has sold its newest boat to"
        f" a rival for $4 million.{REST}",
        "",
        "^(?!.*(rumour|deny)).*has sold",
    ),
    "a short form": (
        "The Outer Isles Transport Board (OITB) met in Skerrow on Friday. The OITB voted to buy"
        f" two electric ferries that will carry 900 people a day.{REST}",
        "",
        "^(?!.*Transport Board).*OITB",
    ),
    "a belief and its correction": (
        "A study of 4,000 crossings found that ginger does nothing against seasickness. For years,"
        " crews have said that ginger settles the stomach. But that belief is wrong, the study's"
        f" authors wrote on Monday.{REST}",
        "",
        "^(?!.*(wrong|For years)).*settles the stomach",
    ),
    "a web page": (
        "Skip to content\nSubscribe today\nFerry fares to fall in May\n"
        f"By Tom Arle | Updated 7:40 a.m.\nShare this article\n{FARES}\nAdvertisement\n"
        f"{REST.strip()}\nRead more: Ten walks for a wet day\n© 2032 The Skerrow Post",
        "fares",
        "(?i)skip to|subscribe|Tom Arle|share this|advertisement|read more|Skerrow Post",
    ),
    "Markdown": (
        f"# Fares\n\n{FARES.replace('a fifth', '**a fifth**')} See the"
        f" [new prices](https://example.org/fares).\n\n```\nbook --route isles\n```\n\n{REST}",
        "fares",
        r"\*\*|```|\]\(|https?:|#|--route",
    ),
    "a Korean by-line": (
        f"(가람=바다일보) 오누리 기자 = {FERRY}{KOREAN_REST}\nnuri@example.org\n"
        "<저작권자 바다일보, 무단 전재 및 재배포 금지>",
        "여객선",
        "기자|바다일보|저작권|@|=",
    ),
    "a Korean date and caption": (
        f"입력 2032.03.07 08:15\n솔섬 선착장. 사진=가람군 제공\n{FERRY}{KOREAN_REST}",
        "여객선",
        "입력|사진|=",
    ),
    "a Korean subject": (f"{FERRY}{KOREAN_REST}", "가람군", "^군은"),
    "a stop inside a Korean quotation": (
        '한바다 가람군수는 7일 "더 기다릴 수 없다. 내년에 새 여객선을 띄우겠다"고 말했다.'
        + KOREAN_REST,
        "한바다|군수는",
        '^[^"]*"[^"]*$',
    ),
}


@pytest.mark.parametrize(("text", "must", "never"), CASES.values(), ids=CASES)
def test_the_summary(text, must, never):
    trace = editksum.summarize(text)
    assert_true_trace(trace)
    assert trace.summary and not trace.notes
    assert re.search(must, trace.summary) and not re.search(never, trace.summary)


def test_a_chat_gets_a_note():
    lines = [
        "Ines: did you get the ferry tickets",
        "Tom: not yet the site was down all morning",
        "Ines: try again after lunch then",
        "Tom: ok do we want the early boat or the late one",
        "Ines: early please i have to be back by six",
        "Tom: fine will send them tonight",
    ]
    assert editksum.summarize("\n".join(lines)).notes
