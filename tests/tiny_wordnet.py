"""Ten senses in WordNet's database format, with model-written definitions."""

from prox.dictionary.lexicon import MAX_TABLE_ROWS

WORDNET = {
    "data.noun": """\
  1 This line stands for the licence.
00000001 17 n 01 bank 0 001 @ 00000003 n 0000 | the edge of a river; "mice live in the bank"
00000002 14 n 02 bank 0 lender 0 000 | a firm that lends money
00000003 17 n 01 slope 0 001 ~ 00000001 n 0000 | ground that rises
00000004 17 n 01 river 0 000 | water that flows along a bank
00000005 21 n 01 money 0 000 | coins that a bank lends
00000006 05 n 01 mouse 0 000 | a small rodent
""",
    "data.verb": "00000001 40 v 01 lend 0 001 + 00000002 n 0102 01 + 08 00 | give for a while\n",
    "data.adj": "00000001 00 s 01 steep(a) 0 000 | of a slope that rises fast\n",
    "data.adv": "00000001 02 r 01 fast 0 000 | at speed\n",
    "index.sense": """\
bank%1:14:00:: 00000002 2 3
bank%1:17:00:: 00000001 1 4
fast%4:02:00:: 00000001 1 0
lend%2:40:00:: 00000001 1 1
lender%1:14:00:: 00000002 1 0
money%1:21:00:: 00000005 1 9
mouse%1:05:00:: 00000006 1 0
river%1:17:00:: 00000004 1 2
slope%1:17:00:: 00000003 1 0
steep%5:00:00:high:00 00000001 1 0
""",
    "noun.exc": "mice mouse\n",
    "verb.exc": "lent lend\n",
    "adj.exc": "",
    "adv.exc": "",
}


def write_wordnet(data_dir, *, full=False):
    """Write the files into `data_dir`/wordnet, and return `data_dir`.

    With `full`, add filler adverbs that no text contains, until `is_full_dictionary` is true.
    """
    files = dict(WORDNET)
    if full:
        numbers = range(2, MAX_TABLE_ROWS // 2 + 2)
        files["data.adv"] += "".join(f"{n:08} 02 r 01 zz{n} 0 000 | zz\n" for n in numbers)
        files["index.sense"] += "".join(f"zz{n}%4:02:00:: {n:08} 1 0\n" for n in numbers)
    (data_dir / "wordnet").mkdir(parents=True)
    for name, text in files.items():
        (data_dir / "wordnet" / name).write_text(text)
    return data_dir
