"""Classes of English verbs and time words that decide PropBank roles. Phrasal verbs are joined by "_"."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# The subject is ARG1 even when something follows the verb: "shares rose 50 cents", "it became law".
THEME_SUBJECT = _words(
    """be become remain seem appear stay come rise fall soar surge plunge plummet tumble slip slide climb jump dip
    rally rebound skyrocket cost total last weigh equal range rank sound happen occur exist arrive die consist
     arise result stem originate vary differ tend average amount resemble matter lie number
    span date expire vanish disappear elapse flow erupt evolve persist deteriorate thrive
    turn_out end_up wind_up show_up turn_up wake_up grow_up go_on go_up go_down go_off run_out take_off fit
    default conform contrast surface drift materialize loom evaporate flourish dwindle undergo surround abound
    outnumber falter await languish hover revert comprise progress wane backfire fluctuate slump crumble peak dive
    culminate linger wait"""
)
# The subject is ARG1 when there is no object: "the door opened", but "she opened the door".
ALTERNATING = _words(
    """open close change increase decrease grow drop break begin start end stop continue move improve expand
    develop spread sink melt burn explode crash freeze shrink double triple slow turn shift decline gain advance
    ease widen narrow weaken strengthen worsen recover resume return stand sit hang roll settle form split land
    mature heal boil dry cool shut accelerate diminish fade swell trade separate merge combine apply
    run_down break_down add_up build_up pay_off shut_down slow_down hatch leak spill shake bounce swing wake
    reopen unfold connect relate lower lengthen tighten edge inch vest convert pass fail blow go get collapse
    fly rot rotate
    follow level finish rush qualify rest burst translate contract step operate run leap erode heat ring compare benefit
    stretch stick sag soften age float unravel count proceed retreat intensify stall mount pour gather warm stabilize
    pile relax revive circulate spin quadruple flatten unite halt pop"""
)
# With an adjective they describe their subject: "things got worse".
LINKING = _words("get go turn grow prove smell taste keep run")
# They pass their subject on to the verb that follows.
RAISING = _words("seem appear tend happen continue turn_out")
# An object is the person addressed or affected (ARG2) when something else is the content.
ADDRESSING = _words("tell ask show teach promise warn advise remind assure order pay charge email write")
# The object is the ARG1, and the clause after it the ARG2.
OBJECT_CONTROL = _words("force urge encourage persuade convince invite inform notify require compel enable thank")
# The preposition that introduces ARG1 when there is no object: "look at", "wait for".
PREPOSITIONAL = {
    verb: frozenset(prepositions.split("/"))
    for verb, prepositions in (
        entry.split(":")
        for entry in """look:at/for/into/after/to/like talk:about/of think:of deal:with listen:to
        ask:for/about care:about/for work:on/through agree:on/to/upon worry:about rely:on/upon depend:on/upon
        know:about/of
        hear:about/of believe:in hope:for call:for/on speak:about/of refer:to respond:to reply:to focus:on
        participate:in comment:on complain:about/of vote:for/on/against apply:for meet:with insist:on object:to
        suffer:from account:for check:on/with learn:about/of read:about write:about forget:about decide:on search:for
        feel:like go:over/with clash:with bother:with remark:on escape:from pray:for live:in/with/at/on
        stare:at laugh:at cope:with plan:on/for invest:in succeed:in lead:to fight:with/against
        argue:with/over/about approve:of testify:about dream:of/about wish:for apologize:for interfere:with/in
        comply:with benefit:from count:on concentrate:on specialize:in warn:of/about sign:for
        play:with wonder:about inquire:about report:on tell:about/of consult:with compete:with/in react:to
        rule:on balk:at collaborate:with enter:into serve:as act:as bid:for speculate:about negotiate:with appeal:to
        aim:for elaborate:on admit:to travel:to consent:to cooperate:with subscribe:to file:for profit:from belong:to
        provide:for experiment:with intervene:in head:for refrain:from opt:for dispose:of resort:to embark:on
        capitalize:on watch:for contend:with confess:to allow:for emerge:from""".split()
    )
}
SPEECH = _words(
    """say tell report announce state add note confirm write explain declare according comment remark claim
    testify warn argue insist acknowledge indicate reveal disclose estimate"""
)
TIME_WORDS = _words(
    """monday tuesday wednesday thursday friday saturday sunday january february march april may june july august
    september october november december jan. feb. aug. sept. oct. nov. dec. today yesterday tomorrow tonight morning
    afternoon evening night noon midnight dawn weekend week month year quarter decade century day hour minute moment
    spring summer autumn winter season time period now then soon ago later early earlier late recently already
    currently previously once still yet always often sometimes again overnight meanwhile a.m. p.m. o'clock"""
)
TIME_MARKERS = _words("when while before after until till since during once whenever")
PLACE_MARKERS = _words(
    "in at near inside outside across around throughout along behind beside aboard where here there abroad"
)
# Alternating verbs that a person does on purpose, so that a personal subject stays ARG0.
VOLITIONAL = _words(
    "go get start begin stop finish operate run retreat continue apply pass trade close open decline settle turn"
)
AGENTIVE = _words("come_up come_through come_across come_out")
AUXILIARIES = _words("be have do get will would can could shall should may might must")
SEMI_MODALS = _words("going gon have has had having used got")
# Light verbs, with the nouns that name the real event (PropBank's ARGM-PRR).
LIGHT = {
    "make": _words(
        """announcement decision statement offer mistake change payment choice comment attempt effort call request
        appointment reservation suggestion contribution purchase progress claim move trip visit arrangement plan
        recommendation adjustment investment remark promise use appearance correction inquiry"""
    ),
    "take": _words("care look walk ride trip break step action tour shower nap vacation picture photo risk advantage"),
    "have": _words(
        "question experience look conversation discussion meeting talk chat fun impact effect comment concern stay"
    ),
    "give": _words("call try advice indication speech presentation answer approval warning explanation"),
    "do": _words("research work job search review analysis test report study"),
    "pay": _words("attention visit"),
}
