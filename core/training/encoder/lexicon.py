"""Model-written word lists from which the generated training pairs are built."""


def _groups(text: str) -> list[list[str]]:
    return [[item.strip() for item in group.split("/")] for group in text.split(",")]


PEOPLE = [
    group[0]
    for group in _groups(
        """the nurse, the doctor, the teacher, the student, the coach, the referee, the driver, the passenger,
        the editor, the author, the manager, the clerk, the farmer, the baker, the lawyer, the judge, the pilot,
        the guard, the owner, the buyer, the senator, the journalist, the engineer, the architect, the singer,
        the captain, the waiter, the chef, the bank, the insurer, the council, the supplier, the agency, the firm,
        the university, the charity, a tourist, a soldier, a colleague, my uncle, her sister, his cousin"""
    )
]
THINGS = [
    group[0]
    for group in _groups(
        """the car, the bicycle, a laptop, the painting, the piano, the van, a camera, the ladder, the boat,
        the tools, a tent, the flat, the warehouse, the tickets, the equipment, a ring, the letter, the map"""
    )
]
TIMES = [
    group[0]
    for group in _groups(
        """on Tuesday, on Friday, last week, last year, in March, in October, at noon, yesterday, after dinner,
        before the meeting, during the night, in the morning, after the storm, in 2015, at the weekend"""
    )
]
SYMMETRIC_VERBS = frozenset(
    "meet marry resemble match equal date divorce fight border join face encounter play adjoin".split()
)
SYMMETRIC = [
    group[0]
    for group in _groups(
        """met, married, resembles, argued with, talked with, shook hands with, collided with, danced with,
        is related to, works with, negotiated with, merged with, sat next to, lives near, chatted with,
        is similar to, is different from, competed with, quarrelled with, shared an office with, is married to"""
    )
]
DIRECTED = [
    group[0]
    for group in _groups(
        """sued, blamed, praised, fired, paid, warned, followed, beat, thanked, accused, rescued, interviewed,
        trained, visited, called, hired, replaced, criticised, owes money to, works for, lied to, apologised to,
        complained about, is older than, earns more than, arrived before, depends on, waited for, voted for"""
    )
]
# {a} and {b} are people and {x} a thing. The two wordings agree; with {a} and {b} exchanged they do not.
CONVERSES = _groups(
    """{a} sold {x} to {b} / {b} bought {x} from {a}, {a} gave {x} to {b} / {b} received {x} from {a},
    {a} loaned {x} to {b} / {b} borrowed {x} from {a}, {a} lent {b} {x} / {b} borrowed {x} from {a},
    {a} rented {x} to {b} / {b} rented {x} from {a}, {a} left {x} to {b} / {b} inherited {x} from {a},
    {a} sent {b} {x} / {a} sent {x} to {b}, {a} showed {b} {x} / {a} showed {x} to {b},
    {a} bought {b} {x} / {a} bought {x} for {b}, {a} handed {x} to {b} / {b} got {x} from {a},
    {a} defeated {b} / {b} lost to {a}, {a} employs {b} / {b} works for {a}, {a} taught {b} / {b} learned from {a},
    {a} is taller than {b} / {b} is shorter than {a}, {a} is older than {b} / {b} is younger than {a},
    {a} arrived before {b} / {b} arrived after {a}, {a} earns more than {b} / {b} earns less than {a},
    {a} frightens {b} / {b} is afraid of {a}, {a} stood behind {b} / {b} stood in front of {a},
    {a} preceded {b} / {b} followed {a}, {a} supervises {b} / {b} reports to {a},
    {a} owns {x} that {b} wants / {x} that {b} wants belongs to {a}, {a} is richer than {b} / {b} is poorer than {a}"""
)
SAME_ACTIONS = _groups(
    """postponed / put off / delayed, rejected / turned down, founded / set up / established, abandoned / gave up,
    investigated / looked into, conducted / carried out, submitted / handed in, discovered / found out about,
    scrapped / called off, demolished / tore down / knocked down, discussed / talked about, continued / went on with,
    mentioned / brought up, tolerated / put up with, invented / made up / came up with, reviewed / went over,
    joined / took part in / participated in, requested / asked for, reduced / cut back on, omitted / left out,
    discarded / threw away, handled / dealt with, acquired / took over, distributed / handed out, returned / gave back,
    withdrew from / pulled out of, managed / was in charge of, supported / was in favour of, opposed / was against,
    knew about / was aware of, caused / brought about, completed / finished, needed / was in need of"""
)
PROJECTS = [
    group[0]
    for group in _groups(
        """the plan, the project, the offer, the survey, the meeting, the scheme, the proposal, the report,
        the trial, the campaign, the wedding, the deal, the programme, the experiment, the match, the inquiry"""
    )
]
PRICES = [group[0] for group in _groups("gold, the index, the stock, revenue, the euro, output, demand, rent, profit")]
RISES = ["rose", "gained", "climbed", "increased by", "was up", "went up", "jumped"]
FALLS = ["fell", "lost", "slipped", "decreased by", "was down", "went down", "declined"]
QUANTITIES = _groups(
    "all / every one of the, most / the majority of, many / a lot of, some / a number of, few / hardly any, no / "
    "none of the"
)
MODALS = ["might", "may", "could", "should", "must", "will", "would", "plans to", "hopes to", "wanted to", "tried to"]
NEGATIONS = ["did not", "didn't", "did not", "failed to", "refused to", "declined to", "could not", "forgot to"]
SOURCES = [
    group[0]
    for group in _groups(
        """officials said, a spokesman said, the report said, witnesses said, prosecutors said, the company said,
        researchers said, sources said, the ministry announced, a newspaper reported, the police confirmed"""
    )
]
DOUBTS = ["officials denied that", "it is not true that", "nobody believes that", "it is unclear whether"]
OPPOSITES = _groups(
    """before / after, above / below, with / without, inside / outside, more / less, always / never, often / rarely,
    first / last, north / south, east / west, up / down, over / under, most / least, for / against, into / out of,
    who / where, when / why, where / when, how / why, early / late, all / some, because / although, he / she"""
)
NUMBERS = dict(
    zip(
        [*range(2, 13), 15, 18, 20, 25, 40, 50, 60, 70, 80, 90, 100, 500, 1000],
        """two three four five six seven eight nine ten eleven twelve fifteen eighteen twenty twenty-five forty
        fifty sixty seventy eighty ninety a_hundred five_hundred a_thousand""".split(),
        strict=True,
    )
)
COMPLEMENTS = _groups(
    """present / absent, available / unavailable, legal / illegal, safe / unsafe, alive / dead, awake / asleep,
    guilty / innocent, true / false, locked / unlocked, allowed / forbidden, finished / unfinished, right / wrong,
    successful / unsuccessful, visible / invisible, public / private, valid / invalid, ready / unprepared,
    occupied / vacant, known / unknown, honest / dishonest, damaged / intact, optional / compulsory, open / shut"""
)
