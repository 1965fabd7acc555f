"""Inputs that correctors are known to damage."""

import random

TEXTS = [
    '  Two  spaces,\ta tab (and "quotes").  ',
    "teh dog\r\n\r\n\r\na smal cat\r\nrecieve it",
    "we saw a dog. " * 300 + "we recieve it.",
    "Zoë paid 5€ for 寿司 🍣 {ok}.",
    "🎈🎈 I have a smal dog.",
    "Order 1O4 costs 3.50 on 2024-03-01 at 9am.",
    "Run `pip instal foo` in /usr/lcal, see https://exmaple.org/teh or mail adress@exmaple.org.",
    "Thanks @jonh_d for the #recieved list :thumbsup: and the {usr_name} field.",
    "Okonkwo and Szymborska use PostgreSQL in Tromsø.",
    "The frobnicator is ready.",
    "Recieve it. RECIEVE it.",
    "My neighbour likes the colour of the theatre.",
    "She doesn’t know that it’s late.",
    "Das Wetter ist heute sehr schön und warm.",
    "ذَهَبَ الوَلَدُ إِلَى المَدْرَسَةِ.",
    "ذهبت الى Paris عام 2019.",
    "ذَهَبَ الوَلَدُ الى المدرسة.",
    "We waited for the\nbus until it got dark.",
    "Bring fruit, e.g. apples, by 5 p.m. tomorrow.",
    "```\nteh = recieve(x)\n```\n\nrecieve it",
    "Installation guide",
    "z" * 20_000,
    "\ufeffteh dog\0 \ufffe\uffff\ufffd\U0010ffff \x01\x02",
    "",
    " ",
]


def random_unicode(count, seed=0):
    """Any characters, among words that the toy models correct."""
    generator = random.Random(seed)

    def piece():
        code = generator.randrange(generator.choice([0x80, 0x3000, 0xD800, 0x110000]))
        character = chr(code) if not 0xD800 <= code < 0xE000 else "\n"
        return generator.choice([character, character, " ", " ", "teh dog", "a smal", "\n\n"])

    return ["".join(piece() for _ in range(generator.randrange(20))) for _ in range(count)]
