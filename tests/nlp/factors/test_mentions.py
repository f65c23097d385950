import pytest


@pytest.mark.parametrize(
    ("text", "factors"),
    [
        ("No proper lookout was kept.", {"poor_lookout"}),
        ("The bridge team lost situational awareness.", {"assessment_failure"}),
        ("A fuel leak led to the fire.", {"equipment_failure"}),
        ("The steering failed, and the collision caused a blackout.", {"equipment_failure"}),
        ("The master didn't keep a proper look-out.", {"poor_lookout"}),
        ("Neither of the ships was keeping a lookout.", {"poor_lookout"}),
        ("The lookout was not adequate.", {"poor_lookout"}),
        ("A proper lookout should have been kept.", {"poor_lookout"}),
        ("BOTH SHIPS FAILED TO MAINTAIN A PROPER LOOKOUT", {"poor_lookout"}),
        ("Communication between the bridge and the engine room was poor.", {"poor_communication"}),
        ("The officer was not fatigued, but he failed to keep a lookout.", {"poor_lookout"}),
        ("No lookout was posted because the crew were tired.", {"poor_lookout", "fatigue"}),
        ("The crew did not notice the engine failure.", {"equipment_failure"}),
        ("The bilge alarm did not work.", {"equipment_failure"}),
        ("The master failed to assess the risk.", {"assessment_failure"}),
        (
            "The crew had not been trained and no drills had been held.",
            {"crew_incompetence", "poor_emergency_preparedness"},
        ),
        ("The Coast Guard rescued all five crew.", {"sar_support"}),
        ("The mate was fa\u200btigued.", {"fatigue"}),
        ("The mate was \x1b[31munqualiﬁed\x1b[0m.", {"crew_incompetence"}),
        ("There was a lack of\nsleep on board.", {"fatigue"}),
        # Any act of communication under any failing, and any equipment with any defect
        ("There was a breakdown in communication with the tug.", {"poor_communication"}),
        ("The turn was not rehearsed, timed or discussed.", {"poor_communication"}),
        ("It came of the failure of the two crews to communicate.", {"poor_communication"}),
        ("The helmsman did not hear the order.", {"poor_communication"}),
        ("The trawler did not answer the VHF calls.", {"poor_communication"}),
        ("The failure of the steering gear led to the grounding.", {"equipment_failure"}),
        ("The strength of the lifeline was insufficient.", {"equipment_failure"}),
        ("The sprocket was defective.", {"equipment_failure"}),
        ("The causes were:\n\nfog\n\npoor communication\n\nspeed", {"restricted_visibility", "poor_communication"}),
        # Whatever finds fault with a piece of equipment, and any failing in a clause about communication
        ("The radar, which was old, did not paint the yacht.", {"equipment_failure"}),
        ("The fairlead was open and could not contain the line.", {"equipment_failure"}),
        ("The design of the winch was awkward.", {"equipment_failure"}),
        ("The gas detector gave no reading.", {"equipment_failure"}),
        ("No. 2 generator failed.", {"equipment_failure"}),
        ("The cadet did not feel able to voice an opinion.", {"poor_communication"}),
        ("The mate did not call the master as required.", {"poor_communication"}),
        ("The mate was tired, and owners should check hours of work.", {"fatigue"}),
        # The subject may be negative, or far from its verb
        ("None of the three men on the raft was wearing a lifejacket.", {"poor_emergency_preparedness"}),
        ("The weld at the foot of the after post on the barge was cracked.", {"equipment_failure"}),
        ("The cause was a union on the pipe that came loose.", {"equipment_failure"}),
        ("A sensor that had been recommended by the yard had not been fitted.", {"equipment_failure"}),
        ("The pump was started, but it was ineffective.", {"equipment_failure"}),
        ("The communication on board was not sufficient.", {"poor_communication"}),
        ("The warning that the tide had turned was ignored.", {"poor_communication"}),
        ("The cook was not getting enough sleep.", {"fatigue"}),
        ("The deck cargo prevented him from keeping a proper lookout.", {"poor_lookout"}),
        ("The owner did not ensure that the mate was properly trained.", {"crew_incompetence"}),
        ("There was no evidence that a proper lookout was kept.", {"poor_lookout"}),
        # What comes after the accident in a sentence may still be its cause
        ("The grounding was caused by an engine failure.", {"equipment_failure"}),
        ("She grounded, the steering gear having failed.", {"equipment_failure"}),
        ("The vessel grounded: engine failure.", {"equipment_failure"}),
        ("The ship grounded when she lost steering.", {"equipment_failure"}),
        ("The ferry collided with a tug whose steering failed.", {"equipment_failure"}),
        ("Damage to the gearbox caused a loss of propulsion.", {"equipment_failure"}),
        ("The boat took on water and the bilge alarm did not sound.", {"equipment_failure"}),
        # What would have helped was not done
        ("Had a proper lookout been kept, the buoy would have been seen.", {"poor_lookout"}),
        ("A briefing would have prevented the accident.", {"poor_communication"}),
        ("The sister ship had no lookout and hit the buoy.", {"poor_lookout"}),
        ("The need to meet the schedule led to fatigue.", {"fatigue"}),
        ("None of the following were factors: weather; but fatigue was a factor.", {"fatigue"}),
        # Other senses
        ("The shaft failed due to metal fatigue.", {"equipment_failure"}),
        ("The bolt broke because of fatigue.", {"equipment_failure"}),
        ("The shaft had a fatigue crack. Fatigue is hard to detect.", {"equipment_failure"}),
        ("The shaft had a fatigue crack. The engineer's fatigue hid it.", {"equipment_failure", "fatigue"}),
        ("Fatigue cracks were found in the weld.", {"equipment_failure"}),
        ("The rope had been weakened by cyclic loading (fatigue).", {"equipment_failure"}),
        ("The standard of the lookout fell well short of good practice.", {"poor_lookout"}),
        ("He would have floated had he been wearing a lifejacket.", {"poor_emergency_preparedness"}),
        ("A bilge alarm should have been fitted.", {"equipment_failure"}),
        ("The mate was not free of fatigue.", {"fatigue"}),
        ("Neither vessel maintained a lookout.", {"poor_lookout"}),
        ("A proper lookout was absent.", {"poor_lookout"}),
        ("There was little evidence of any passage planning.", {"assessment_failure"}),
        ("There was no one on the bridge.", {"poor_lookout"}),
        ("Nobody was in the wheelhouse when she struck.", {"poor_lookout"}),
        ("POLISH BORDER GUARDS EFFECTED SAR FOR THE COOK.", {"sar_support"}),
        ("The coaster did not answer the VHF calls. They collided and she sank.", {"poor_communication"}),
        # Alcohol, speed, visibility and stability
        ("The helmsman was intoxicated.", {"alcohol_or_drugs"}),
        ("The deckhand tested positive for cannabis.", {"alcohol_or_drugs"}),
        ("Alcohol impaired the skipper's reactions.", {"alcohol_or_drugs"}),
        ("Alcohol was a factor in the fall.", {"alcohol_or_drugs"}),
        ("The ferry was going too fast for the channel.", {"unsafe_speed"}),
        ("Neither ship was proceeding at a safe speed.", {"unsafe_speed"}),
        ("The launch's speed left no time to turn.", {"unsafe_speed"}),
        ("The ships met in thick fog.", {"restricted_visibility"}),
        ("Visibility was reduced to a cable by snow.", {"restricted_visibility"}),
        ("The ferry was grossly overloaded.", {"poor_stability"}),
        ("The new gantry had reduced her stability.", {"poor_stability"}),
        ("The boat did not meet the stability criteria.", {"poor_stability"}),
        # Forms
        ("Fatigue (No). Steering failure (Yes).", {"equipment_failure"}),
        ("☐ Fatigue ☒ Steering failure", {"equipment_failure"}),
        ("Fatigue ☐ Steering failure ☑ Fog ☐", {"equipment_failure"}),
        ("Factors:\n[ ] Fatigue\n[x] Alcohol\n[ ] Poor lookout", {"alcohol_or_drugs"}),
        ("Fatigue: ☐ Yes ☒ No\nSteering failure: ☒ Yes ☐ No", {"equipment_failure"}),
        ("Fatigue: Yes ☒ No ☐\nSteering failure: Yes ☐ No ☒", {"fatigue"}),
        ("Fatigue: No Alcohol: Yes", {"alcohol_or_drugs"}),
        ("Was fatigue a factor? Yes", {"fatigue"}),
        ("Fatigue: no sleep for two days.", {"fatigue"}),
        ("Engine failure - no injuries.", {"equipment_failure"}),
        ("Engine failure\nNo damage was found.", {"equipment_failure"}),
        ("Engine failure\nPollution: none", {"equipment_failure"}),
        # Characters that only look like others
        ("A proper look\u2010out was not kept.", {"poor_lookout"}),
        ("A proper look\u2013out was not kept.", {"poor_lookout"}),
        ("A proper look-\nout was not kept.", {"poor_lookout"}),
        ("The mate didn\u02bct keep a lookout.", {"poor_lookout"}),
        ("The mate had insu\ufb03 cient training.", {"crew_incompetence"}),
        ("The watch was ine\ufb00 ective, as the lookout was ine\ufb00 ective.", {"poor_lookout"}),
        ("The cause was fatigue².", {"fatigue"}),
        ("Although there was no sign of alcohol, the cook was fatigued.", {"fatigue"}),
        ("It was the failure of the mates on both tugs to assess the risk.", {"assessment_failure"}),
        ("The ropes of the pilot ladder parted.", {"equipment_failure"}),
        ("[✗] Fatigue [ ] Fog", {"fatigue"}),
        ("A drunk skipper was steering.", {"alcohol_or_drugs"}),
        ("There was neither a lookout nor a risk assessment.", {"poor_lookout", "assessment_failure"}),
        ("The yard lacked an effective maintenance programme.", {"equipment_failure"}),
        ("It is unlikely that the cold contributed to the shaft failure.", {"equipment_failure"}),
        ("The steering failure was not reported.", {"equipment_failure"}),
        ("Nobody questioned or stopped the practice.", {"poor_communication"}),
        ("The launch was speeding.", {"unsafe_speed"}),
        ("Visibility was about 100 metres.", {"restricted_visibility"}),
        ("The boat was carrying too many passengers.", {"poor_stability"}),
    ],
)
def test_cited(read, text, factors):
    assert set(read(text)["factors"]) == factors


@pytest.mark.parametrize(
    ("text", "factor"),
    [
        ("Fatigue was not a factor.", "fatigue"),
        ("The mate was not under the influence of alcohol or fatigue.", "fatigue"),
        ("Nothing suggests that there was an engine failure.", "equipment_failure"),
        ("The skipper did not recall any steering problems.", "equipment_failure"),
        ("There was no evidence that the master was fatigued.", "fatigue"),
        ("Neither fatigue nor alcohol contributed to the accident.", "fatigue"),
        ("The investigation ruled out fatigue as a cause.", "fatigue"),
        ("It is unlikely that fatigue played a part.", "fatigue"),
        ("There were no communication problems between the pilot and the master.", "poor_communication"),
        ("There was no lack of training.", "crew_incompetence"),
        ("The grounding was not caused by engine failure.", "equipment_failure"),
        ("No search and rescue operation was launched.", "sar_support"),
        ("The crew were rescued by a passing ship.", "sar_support"),
        ("The grounding was not the result of fatigue.", "fatigue"),
        ("Fatigue had nothing to do with it.", "fatigue"),
        ("None of the following were factors: weather, mechanical failure, or crew fatigue.", "fatigue"),
        ("The following were not factors:\n\nweather\n\ncrew fatigue\n\npoor communication", "fatigue"),
        ("The mate denied being tired.", "fatigue"),
        ("It was not a case of poor communication.", "poor_communication"),
        ("The lookout was not at fault.", "poor_lookout"),
        # Too little evidence
        ("The evidence was insufficient to show that the pilot was tired.", "fatigue"),
        ("There wasn't sufficient evidence of a steering failure.", "equipment_failure"),
        ("Investigators found little evidence that the mate was fatigued.", "fatigue"),
        ("It could not be established that fatigue played a part.", "fatigue"),
        ("There were no grounds to suspect an engine failure.", "equipment_failure"),
        ("The evidence does not support a finding of fatigue.", "fatigue"),
        ("Fatigue was considered but rejected.", "fatigue"),
        ("Fatigue could not be substantiated.", "fatigue"),
        # Absence
        ("The engine was free from defects and the crew were free from fatigue.", "fatigue"),
        ("The pilot was free of any signs of fatigue.", "fatigue"),
        ("The mate was fatigue-free.", "fatigue"),
        ("None of the engines failed.", "equipment_failure"),
        ("Evidence of fatigue was lacking.", "fatigue"),
        ("Signs of fatigue were absent.", "fatigue"),
        ("Fatigue was not observed in the crew.", "fatigue"),
        ("The master showed no signs of fatigue.", "fatigue"),
        ("The master was not suffering from the effects of fatigue.", "fatigue"),
        ("Both pilots deny being tired.", "fatigue"),
        ("Nobody in the wheelhouse was tired.", "fatigue"),
        ("None of the crew was fatigued.", "fatigue"),
        ("The crew tested negative for alcohol and drug use.", "alcohol_or_drugs"),
        ("Alcohol tests were negative.", "alcohol_or_drugs"),
        ("The skipper had not been drinking.", "alcohol_or_drugs"),
        ("The skipper had not consumed any alcohol.", "alcohol_or_drugs"),
        ("Neither alcohol nor drugs played a part.", "alcohol_or_drugs"),
        ("Speed was not a factor.", "unsafe_speed"),
        ("Her speed was not excessive.", "unsafe_speed"),
        ("There was no fog.", "restricted_visibility"),
        ("Visibility was not restricted.", "restricted_visibility"),
        ("The barge was not overloaded.", "poor_stability"),
        ("None of the following were factors: (1) alcohol or other drug use, (2) weather.", "alcohol_or_drugs"),
        # Forms
        ("Crew fatigue: NO", "fatigue"),
        ("Fatigue = false", "fatigue"),
        ("Fatigue – not applicable", "fatigue"),
        ("Fatigue of the crew: nil", "fatigue"),
        ("Fatigue involved? No.", "fatigue"),
        ("Fatigue:\nNo", "fatigue"),
        ("Fatigue\tNo\nWeather\tFine", "fatigue"),
        ("| Fatigue | No |", "fatigue"),
        ("Fatigue ...... No", "fatigue"),
        ("Fatigue [N]", "fatigue"),
        ("Poor lookout: not identified", "poor_lookout"),
        ("Equipment failure: none found.", "equipment_failure"),
        ("□ Poor communication", "poor_communication"),
        ("Fatigue Y/N: N", "fatigue"),
        ("❌ Fatigue", "fatigue"),
        ("He was free of impairment from fatigue or drug use.", "alcohol_or_drugs"),
        ("Fatigue, fog, drugs: none", "fatigue"),
        ('"fatigue": "no"', "fatigue"),
        ("Fatigue: does not apply here", "fatigue"),
        ("Fatigue:\nFog: No", "fatigue"),
        ("Not a factor: fatigue", "fatigue"),
        ("No member of the watch was tired or intoxicated.", "alcohol_or_drugs"),
        ("It is doubtful that the steering failed.", "equipment_failure"),
        ("The claim that the steering failed was not supported by the evidence.", "equipment_failure"),
    ],
)
def test_denied(read, text, factor):
    found = read(text)
    assert (found["factors"], found["states"][factor]) == ([], "not_cited")


@pytest.mark.parametrize(
    "text",
    [
        "A proper lookout was kept at all times.",
        "The heater was not the origin of the smell.",
        "The hatch was too heavy for one man.",
        "The damage included a dented bow and two broken winches.",
        "A small oil leak was seen in the harbour.",
        "The investigators were unable to contact the owner.",
        "In the dark they were unable to tell whether the boat was afloat.",
        "The lookout reported a light on the port bow.",
        "The radar and the steering gear were working properly.",
        "If the officer had been fatigued, he might have missed the light.",
        "Fatigue can lead to poor decisions.",
        "Watches were shortened to prevent fatigue.",
        "The company should ensure that fatigue is managed.",
        "Rule 5 requires that no vessel sails without a proper lookout.",
        "In a similar accident in 2004, a trawler grounded. Her skipper had fallen asleep.",
        "The collision caused two deaths.",
        "The mate gave clear instructions and the pilot acknowledged the order.",
        "The radar was used in order to fix the position.",
        "Night work is known to bring on fatigue.",
        "Was the master fatigued?",
        "The board had previously found poor communication on ferries.",
        "The drug's effects can include:\n\nnausea\n\ndrowsiness\n\npoor judgement",
        "The owner should address:\n\nmanning\n\nthe poor lookout",
        "The cause of the fire is unknown.",
        "In 2009 a sister ship capsized due to poor training.",
        "The driver of the crane did not wait.",
        "The engine was not running and the radar was not used.",
        "The propeller did not suffer any damage.",
        "If the pump does not start, the other takes over.",
        "Had the engine failed, she would have grounded.",
        "Steering failure would have led to a grounding.",
        "The yacht ran aground and lost power.",
        "The winch was left inoperable as a result of the collision.",
        "The tug took no action and maintained her course.",
        "The crew were trained to deal with engine failure.",
        "Fatigue is a common cause of accidents.",
        "The wire was inspected for corrosion.",
        "A rescue operation began.",
        "The skipper reduced the speed and called the deckhands.",
        "The man giving the advice was not a pilot.",
        "Her sister ship had suffered a steering failure.",
        "No one in the wheelhouse was hurt.",
        "The damage was not assessed.",
        "The master requested a rescue helicopter.",
        "The hatch left him with a fractured thumb.",
        "Nobody on watch was injured.",
        "The company had a drug and alcohol policy and a fatigue policy.",
        "The tanker carried ethyl alcohol.",
        "The high speed ferry sounded her fog signal.",
        "The oil mist detector was tested.",
        "The speed increased and the wind speed reduced her headway.",
        "Visibility was good and her stability was adequate.",
        "The yacht is missing. Attempts to communicate with her were unsuccessful.",
        "MGN 315 warns that fatigue leads to groundings.",
        "The observation of the tug by radar was unsuitable.",
        "The crane driver collapsed.",
        "The watch alarm was switched off.",
    ],
)
def test_a_text_that_gives_no_cause_says_nothing_of_any_factor(read, text):
    assert set(read(text)["states"].values()) == {None}


@pytest.mark.parametrize(
    "text",
    [
        "Fatigue may have played a part.",
        "Fatigue cannot be ruled out.",
        "Fatigue could have been a factor.",
        "Fatigue could have caused the grounding.",
        "It cannot be excluded that the mate was tired.",
    ],
)
def test_a_hedged_factor_is_cited_and_marked(read, text):
    assert [(found["factor"], found["denied"], found["hedged"]) for found in read(text)["evidence"]] == [
        ("fatigue", False, True)
    ]


def test_a_long_report_explains_how_things_work_without_citing_them(read):
    background, filler = "A worn bearing is noisy. ", "The ship sailed on. " * 100
    assert read(background)["factors"] == ["equipment_failure"]
    assert read(filler + background)["factors"] == []
    assert read(filler + "A worn bearing was noisy.")["factors"] == ["equipment_failure"]


def test_the_items_of_an_unwrapped_list_stay_apart(read):
    summary = "The ferry left her berth in the early morning and " + "steamed on and on " * 6 + "to the north.\n"
    assert read(summary + "owners should check their ships\nlookout was poor")["factors"] == ["poor_lookout"]


def test_a_stated_cause_makes_the_other_factors_not_cited_but_leaves_rescue_unknown(read):
    states = read("The ship ran aground because of a strong current.")["states"]
    assert states.pop("sar_support") is None
    assert set(states.values()) == {"not_cited"}


@pytest.mark.parametrize(
    ("text", "accident_type"),
    [
        ("The trawler sank after a collision with a tanker.", "collision"),
        ("The ferry collided with the quay.", "contact"),
        ("Fire broke out, and the abandoned ship later ran aground.", "fire"),
        ("The master turned to avoid a collision and the ship grounded.", "grounding"),
        ("A deckhand fell overboard.", "occupational"),
        ("The collision was not caused by fog.", "collision"),
        ("The tug overturned, and the hull later drifted aground.", "capsizing"),
        ("The barge sank. A week later the wreck grounded on a bar.", "sinking"),
        ("The barge sank after dragging her anchor and striking a reef.", "grounding"),
        ("The barge sank at noon. She had grounded at dawn.", "grounding"),
        ("Fire: No. Collision: No. Capsize: Yes.", "capsizing"),
        ("☐ Collision ☐ Fire ☒ Grounding", "grounding"),
        ("There was no fire. The ship sailed on.", None),
    ],
)
def test_accident_type(read, text, accident_type):
    assert read(text)["accident_type"] == accident_type
