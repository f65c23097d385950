"""A second home of made-up records: consequences, revised releases, and a source with variables of its own."""

from orchestration.readers.gisis import layouts

MISSING, LOST = "Missing: assumed lost", "Total loss of the ship"
AT_SEA, UPRIVER = "41° 12.00' N 9° 15.00' W", "33° 12.00' S 60° 18.00' W"
QUINCE = "QUINCE (IMO 9250000)"


def lost(day, **cells):
    return {"when": f"{day} 10:00", "event": "Capsizing", "consequences": LOST} | cells


# Each is a reference's number, its ships, and its other cells.
LEGACY = [
    (1, "ASTER", {"severity": "Very serious", "event": "Grounding", "deaths_of_crew": 5, "deaths_of_others": 2,
                  "consequences": "Loss of life,Total loss of the ship"}),
    (2, "BRYONY", {"severity": "Serious", "consequences": "Pollution,Serious injuries"}),
    (3, "CLOVER", {"severity": "Unspecified", "deaths_of_passengers": 12}),
    (4, "DAISY", {"consequences": "Loss of life", "deaths_of_crew": 0}),
    (5, "ELDER", {"event": MISSING, "narrative": "The master reported flooding, and no more was heard."}),
    (6, "FLAX", {"event": MISSING, "consequences": "Loss of life", "deaths_of_passengers": 30}),
    (7, "GENTIAN", {"event": MISSING, "consequences": "Loss of life", "narrative": "He fell overboard and sank."}),
    (8, "HEATHER", {"event": "Grounding", "described_ship_type": "Yacht"}),
    (9, "IRIS", {"narrative": "The injury was caused by a line that whipped back."}),
    (16, "POPPY", {"consequences": LOST, "narrative": "A seaman fell overboard. The ship was never found."}),
    (17, QUINCE, lost("2012-01-01", deaths_of_crew=4)),
    (18, QUINCE, lost("2012-02-02", deaths_of_crew=4, narrative="On the 2nd of Feb. 2012 she capsized.")),
    (28, "THRIFT (IMO 9266762)", lost("2009-08-18", position_text="400000N 0200000W")),
    (29, "THRIFT (IMO 9266762)", lost("2009-08-25", position_text="400000N 0200000W", consequences="Serious injuries",
                                      narrative="On the 25th August 2009 she heeled over.")),
    (30, "YARROW (IMO 9164653)", lost("2011-05-04", position_text="400000N 0300000W", narrative="On May 26th, 2011.")),
    (31, "YARROW (IMO 9164653)", lost("2011-05-26", position_text="400000N 0300000W", consequences="Loss of life")),
    (22, "REED (IMO 9249996)", lost("2013-03-01", position_text="400000N 0100000W")),
    (23, "REED (IMO 9249996)", lost("2013-05-09", position_text="500000N 0100000W")),
    # One ship sinks two boats, and two boats have one name.
    (24, "SORREL (IMO 1025019), TANSY (-)", lost("2014-03-01", event="Collision")),
    (25, "SORREL (IMO 1025019), VETCH (-)", lost("2014-04-01", event="Collision")),
    (26, "MARIA (-)", lost("2015-03-01", flag_list="GRC")),
    (27, "MARIA (-)", lost("2015-06-20", flag_list="GRC")),
]  # fmt: skip
_UNCHANGED = [
    (1, "ASTER", {"severity": "Marine casualty"}),
    *((number, ships, {}) for number, ships, _ in LEGACY[1:7]),
    (8, "HEATHER", {"event": "Others - Others", "ship_type_list": "Other Activities"}),
    (9, "IRIS", {}),
    *((number, ships, {"when": cells.get("when")}) for number, ships, cells in LEGACY[9:]),
    (10, "JASMINE", {"location": "River", "position_text": AT_SEA}),
    (11, "KINGCUP", {"location": "River", "position_text": UPRIVER}),
    (14, "LUPIN", {"severity": "Marine incident"}),
    (21, "NETTLE (IMO 9074729)", {"when": "2005-01-15 10:00", "severity": "Marine incident"}),
]
RENAMED = {
    32: ("SEA STAR 1", "SEA STAR 7"),
    33: ("PACIFIC GLORY", "PACIFIC GRACE"),
    34: ("ANNA", "JOHANNA"),
    35: ("OSPREY II", "OSPREY III"),
    36: ("FU YUAN", "FU YUAN 8"),
}
FIRST = [
    *_UNCHANGED,
    (12, "ROWAN (IMO 9343687)", {"flag_list": "Panama"}),
    (13, "MARYGOLD (IMO 9502972)", {"flag_list": "Malta"}),
    *((number, name, {"flag_list": "Malta"}) for number, (name, _) in RENAMED.items()),
    (20, "NETTLE (IMO 9074729)", {"when": "2005-01-15 10:00", "severity": "Very serious", "event": "Fire"}),
]
SECOND = [*_UNCHANGED, (12, "WILLOW", {}), (13, "MARIGOLD", {}), (15, "OXLIP", {"event": "Fire"})]
SECOND += [(number, name, {}) for number, (_, name) in RENAMED.items()]
SECOND_TOO = [(15, "OXLIP", {"event": "Grounding"})]
# It spans most of the others' dates, but is plainly a selection, so it deletes none.
SELECTION = [_UNCHANGED[0], _UNCHANGED[-1]]
RELEASES = [
    (2021, layouts.LEGACY, LEGACY),
    *(
        (year, layouts.CURRENT, listed)
        for year, listed in [(2022, FIRST), (2023, SECOND), (2023, SECOND_TOO), (2024, SELECTION)]
    ),
]

COASTGUARD = """case,day,kind,stage,fog,pilot,dead,hurt,lost,craft,metres,hull,spill,story
K1,2021-03-01,Collision,Under way,Fog,Y,1,0,no,Junk,31.5,<5 mm,no,
K1,2021-03-01,Collision,Under way,Fog,Y,2,4,yes,Ferry,120,>5 mm,no,
K2,2021-04-01,collision,Alongside,,N,1,0,no,Junk,12,Steel,No pollution,
K2,2021-04-01,Collision,Alongside,,N,1,0,no,Junk,12,Steel,No pollution,
K3,2021-05-01,Fouled net,BERTHED,n/a,,0,0,no,junk,9000,steel,Oil,
K4,2021-06-01,,Laid up,,,,,,Sampan,8,,,The boat ran aground.\x1b]0;title\x07\x9b31m
"""
MAPPING = """source = "coastguard"
[columns]
reference = "case"
occurred_on = "day"
event = "kind"
stage = "stage"
visibility = "fog"
pilot = "pilot"
deaths = "dead"
hull = "hull"
pollution = "spill"
narrative = "story"
[[ships]]
ship_type = "craft"
length = "metres"
injuries = "hurt"
total_loss = "lost"
"""
_MAIB = "Occurrence_Id,Local_Date_Main_Event,Occurrence_Severity,Main_Event_L1"
_PERSON = "m1,2022-02-01,Very Serious,Capsizing,v1,Loss of ship -> Actual loss"
MAIB = {
    "occurrences.csv": f"{_MAIB},Visibility\nm1,2022-02-01,Very Serious,Capsizing,Moderate - 2.0 <=Vis < 5.0 nm\n",
    "persons.csv": f"{_MAIB},Vessel_Profile_Id,Loss_Of_Vessel_Damage,Physical_Condition_L1\n"
    + "".join(f"{_PERSON},{fate}\n" for fate in ("Death (confirmed)", "Missing (death presumed)", "Injured")),
}
USER_FILES = {
    "variables.toml": """
        stage = { group = "environment", states = ["berthed", "under_way"] }
        pilot = { group = "management", states = ["no", "yes"] }
        length = { group = "ship", unit = "m", bounds = [1, 500] }
        hull = { group = "ship" }
        snap_back = { group = "human", from_text = true }
        [accident_type]
        [ship_type]
    """,
    "lexicon.toml": '[concepts.snap_back]\nphrases = ["whipped back"]\n',
    "vocabularies/stage.csv": "words,state\nAlongside,berthed\n",
    "corrections.csv": "record,field,value\nC14,deaths,1\nK4,hull,Wood\n",
}
