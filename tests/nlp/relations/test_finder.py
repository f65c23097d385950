import pytest


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        ("Smoking causes cancer.", [("Smoking", "cancer")]),
        ("The flood was caused by a burst dam during the night.", [("a burst dam", "The flood")]),
        ("They repaired the damage caused by the storm.", [("the storm", "the damage")]),
        ("The ship slowed due to dense fog.", [("dense fog", "The ship slowed")]),
        ("Due to dense fog the ship ran aground.", [("dense fog", "the ship ran aground")]),
        ("Because the radar was off, the mate saw nothing.", [("the radar was off", "the mate saw nothing")]),
        ("The delay was not due to fog but to a strike.", [("a strike", "The delay")]),
        ("The fire was not caused by the heater, but rather by a spark.", [("a spark", "The fire")]),
        ("The ship listed due to a leak in tank no.2.", [("a leak in tank no.2", "The ship listed")]),
        ("The delay stemmed from a strike.", [("a strike", "The delay")]),
        ("He had a headache from the fumes.", [("the fumes", "a headache")]),
        (
            "The cause of the collision and the sinking was poor visibility.",
            [("poor visibility", "the collision"), ("poor visibility", "the sinking")],
        ),
        ("The blast caused a fire and led to a delay.", [("The blast", "a fire"), ("The blast", "a delay")]),
        ("The cause was as follows: the hatch was open.", [("the hatch was open", "the accident")]),
        ("They found the cause of the fire to be a short circuit.", [("a short circuit", "the fire")]),
        ("Friction between pilot and master led to a delay.", [("Friction between pilot and master", "a delay")]),
        ("The leak due to corrosion caused a fire.", [("corrosion", "The leak"), ("The leak", "a fire")]),
        ("The liner and the piston were worn. This led to a fire.", [("The liner and the piston were worn", "a fire")]),
        ("Heat due to friction causes leaks.", [("friction", "Heat"), ("Heat", "leaks")]),
        ("The ship grounded while she sought shelter due to a gale.", [("a gale", "she sought shelter")]),
        ("The crash caused damage to the bow, quay and ladder.", [("The crash", "damage to the bow, quay and ladder")]),
        ("It rained. As a result of this delay, the tide was missed.", [("this delay", "the tide was missed")]),
        ("Rust is one of the main causes of leaks.", [("Rust", "leaks")]),
        ("Contributing to the loss was an open hatch.", [("an open hatch", "the loss")]),
        (
            "Contributing factors were fatigue, poor communication and a lack of training.",
            [
                ("fatigue", "the accident"),
                ("poor communication", "the accident"),
                ("a lack of training", "the accident"),
            ],
        ),
        (
            "Fatigue led to a poor lookout, which in turn resulted in the collision.",
            [("Fatigue", "a poor lookout"), ("a poor lookout", "the collision")],
        ),
        (
            "The fire was caused by a leak that resulted from a fractured pipe.",
            [("a leak", "The fire"), ("a fractured pipe", "a leak")],
        ),
        ("The officer fell asleep. This led to the grounding.", [("The officer fell asleep", "the grounding")]),
        ("The rudder jammed. As a result, the ship ran aground.", [("The rudder jammed", "the ship ran aground")]),
        ("The ship hit the quay and the impact caused a crack.", [("the impact", "a crack")]),
        ("It was found that the cargo shifted, causing the ship to list.", [("the cargo shifted", "the ship to list")]),
        (
            "Ice caused a skid, which led to a crash, resulting in a fire.",
            [("Ice", "a skid"), ("a skid", "a crash"), ("a crash", "a fire")],
        ),
        (
            "His fatigue, due to long hours, caused it to ground.",
            [("long hours", "His fatigue"), ("His fatigue", "it to ground")],
        ),
        ("Damage to the hull from the collision was slight.", [("the collision", "Damage to the hull")]),
        ("Poverty is the root cause of crime.", [("Poverty", "crime")]),
        ("Smoking is known to cause cancer.", [("Smoking", "cancer")]),
        ("The grounding caused damage.", [("The grounding", "damage")]),
        ("The pain that the fall caused was severe.", [("the fall", "The pain")]),
        ("What caused the crash was a burst tyre.", [("a burst tyre", "the crash")]),
        ("It was a drug-induced coma.", [("drug", "coma")]),
        ("He died of pneumonia.", [("pneumonia", "He died")]),
        ("Tendonitis from overuse is common.", [("overuse", "Tendonitis")]),
        ("The fog was so thick that she stopped.", [("The fog was so thick", "she stopped")]),
        ("She was towed as the engine had failed.", [("the engine had failed", "She was towed")]),
        ("The noise made it hard to hear the alarm.", [("The noise", "made it hard to hear the alarm")]),
        ("Wind and tide combined to cause a sheer.", [("Wind and tide", "a sheer")]),
        ("The fall resulted in a broken hip and wrist.", [("The fall", "a broken hip and wrist")]),
        ("The lack of care and attention led to a fire.", [("The lack of care and attention", "a fire")]),
        ("He did not see how she turned because it was dark.", [("it was dark", "He did not see how she turned")]),
        ("The cause of the fire was a leak due to rust.", [("a leak", "the fire"), ("rust", "a leak")]),
        ("The crash was caused not by fog but by haste.", [("haste", "The crash")]),
        ("The fire resulted not from welding but from a leak.", [("a leak", "The fire")]),
        ("The cause of the fire was not the heater but a leak.", [("a leak", "the fire")]),
        ("She sank not because she was old but because a hatch was open.", [("a hatch was open", "She sank")]),
        ("The fire was caused not only by oil but also by heat.", [("oil", "The fire"), ("heat", "The fire")]),
        ("The crash was largely caused due to ice.", [("ice", "The crash")]),
        ("The damage caused to the roof by the storm was slight.", [("the storm", "The damage")]),
        ("The fear caused by the raid lasted for years.", [("the raid", "The fear")]),
        ("The leak and the resulting fire were costly.", [("The leak", "fire")]),
        ("The inquiry attributed the grounding to fatigue.", [("fatigue", "the grounding")]),
        ("The owners blamed the fire on poor upkeep.", [("poor upkeep", "the fire")]),
        ("The inquiry identified fatigue as the main cause of the crash.", [("fatigue", "the crash")]),
        ("Also contributing was the master's lack of sleep.", [("the master's lack of sleep", "the accident")]),
        ("Factors in the crash included fatigue.", [("fatigue", "the crash")]),
        ("The reason she grounded was that the mate slept.", [("the mate slept", "she grounded")]),
        ("The mate fell asleep, which is why she grounded.", [("The mate fell asleep", "she grounded")]),
        ("The fact that the radar was off led to the crash.", [("the radar was off", "the crash")]),
        ("Rust, together with poor paint, led to a leak.", [("Rust", "a leak"), ("poor paint", "a leak")]),
        ("The mate slept. This, along with the fog, led to a crash.", [("The mate slept", "a crash")]),
        ("The ship grounded. This happened because the mate slept.", [("the mate slept", "The ship grounded")]),
        (
            "Because it was dark and the radar was off, she grounded.",
            [("it was dark", "she grounded"), ("the radar was off", "she grounded")],
        ),
        (
            "The probable cause of the contact of the tug Wren and its tow with the pier was the mate's fatigue.",
            [("the mate's fatigue", "the contact of the tug Wren and its tow with the pier")],
        ),
        (
            "The cause of the list was a loss of stability resulting from icing.",
            [("a loss of stability", "the list"), ("icing", "a loss of stability")],
        ),
        ("During berthing the winch failed, causing a delay.", [("the winch failed", "a delay")]),
        ("When the rope parted the ship swung, causing a dent.", [("the ship swung", "a dent")]),
        ("The tug hit a pier at Hull, England, causing a leak.", [("The tug hit a pier at Hull", "a leak")]),
        ("Due to the impact passengers were thrown down.", [("the impact", "passengers were thrown down")]),
        ("The tug came but due to the swell could not help.", [("the swell", "could not help")]),
        (
            "As a result of the blast, the cook, who was alone, fell down.",
            [("the blast", "the cook, who was alone, fell down")],
        ),
        ("The flood caused free surface effect.", [("The flood", "free surface effect")]),
        ("The fall was caused by haste and worn shoes.", [("haste and worn shoes", "The fall")]),
        ("A wave caused her to break free from the buoy.", [("A wave", "her to break free from the buoy")]),
        (
            "The causes were fatigue, damaged radar and lack of planning.",
            [("fatigue", "the accident"), ("damaged radar", "the accident"), ("lack of planning", "the accident")],
        ),
        ("He was hurt as a result of this fall.", [("this fall", "He was hurt")]),
        ("A gust caused many of the boats to drift away.", [("A gust", "many of the boats to drift away")]),
        ("The No 2 pump stopped due to a leak.", [("a leak", "The No 2 pump stopped")]),
        ("The valve stuck due to rust.4 The crew left.", [("rust", "The valve stuck")]),
        ("No lookout was posted because the cadet was ill.", [("the cadet was ill", "No lookout was posted")]),
        ("No power was available as a result of the fire.", [("the fire", "No power was available")]),
    ],
)
def test_directed_spans(read, text, pairs):
    assert [(relation["cause"], relation["effect"]) for relation in read(text)["relations"]] == pairs


@pytest.mark.parametrize(
    "text",
    [
        "The grounding was not caused by engine failure.",
        "The fire caused no damage.",
        "Alcohol was not a factor in the accident.",
        "There is no evidence that fog caused the collision.",
        "A spark could have caused an explosion.",
        "The vessel was due to arrive at noon.",
        "She sent a letter from the port.",
        "The yard produces ferries.",
        "The mooring line was led to the winch.",
        "This led to a delay.",
        "The cook was due to sign off the ship.",
        "It is not known what caused the leak.",
        "They saw a leak from the valve.",
        "The alarm should have prevented the ship from grounding.",
        "The force needed to cause a crack is large.",
        "She slowed as the ferry was passing.",
        "The door leading to the engine room was open.",
        "The ship sank due to unknown reasons.",
        "Section 4 discusses the events that led to the fire.",
        "The swell resulted in the line, which was old, being lost.",
        "The bosun was responsible for the deck.",
        "Nobody was injured as a result of the fire.",
        "The stairs were checked for any fault that may have caused the fall.",
        "The tug grounded. No diesel escaped as a result.",
        "No water entered the hull as a result of the contact.",
        "The keel was free of damage from the contact.",
        "The cook did not suffer any burns from the fire.",
        "She was refloated without damage from the grounding.",
        "There was no smoke or debris seen as a result of the blast.",
        "He opened the door which leads to the balcony.",
        "The wire had not been greased since the ship was new.",
        "He steered by eye as he had been taught to do.",
        "The fire was not caused by:\n- welding\n- smoking",
        "There was no escape of oil leading to pollution.",
        "The inquest did not show that the cause of death was drowning.",
        "It is unclear how many of the losses were a consequence of overloading.",
        "The pump was run to prevent the water rising above the plates and causing a list.",
    ],
)
def test_no_relation(read, text):
    assert read(text)["relations"] == []


@pytest.mark.parametrize(
    ("opening", "effect"),
    [
        ("The causes of the crash were:", "the crash"),
        ("The crash was caused by:", "The crash"),
        ("The crash was due to the following factors:", "The crash"),
        ("The following factors contributed to the crash:", "the crash"),
        ("They found several factors contributing to the crash, including:", "the crash"),
        ("Contributing factors:", "the accident"),
        ("Causes of the crash", "the crash"),
        ("Causes", "the accident"),
    ],
)
@pytest.mark.parametrize("layout", ["- {}\n- {}\n- {}", "1. {}.\n2. {}.\n3. {}.", "(a) {};\n(b) {}; and\n(c) {}."])
def test_each_item_of_a_list_is_a_cause(read, opening, effect, layout):
    causes = ["poor lookout", "the mate was tired", "lack of training"]
    found = read(f"{opening}\n{layout.format(*causes)}\nThe ship was sold.")["relations"]
    assert [(relation["cause"], relation["effect"]) for relation in found] == [(cause, effect) for cause in causes]
    assert [relation["cause_nodes"] for relation in found] == [["poor_lookout"], ["fatigue"], ["crew_incompetence"]]
    assert all(relation["cause"] in relation["sentence"] for relation in found)


def test_a_relation_has_its_cue_its_sentences_and_the_node_at_each_end(read):
    found = read("It was calm. The mate fell asleep. This probably led to the grounding. Nobody was hurt.")
    assert found["relations"] == [
        {
            "cause": "The mate fell asleep",
            "effect": "the grounding",
            "cue": "led to",
            "sentence": "The mate fell asleep. This probably led to the grounding.",
            "cause_nodes": ["fatigue"],
            "effect_nodes": ["accident_type"],
            "hedged": True,
        }
    ]
