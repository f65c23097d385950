"""Synthetic reports in the manner of four safety boards, and ways to set them on pages.

A line's first character says what it is: `+` a finding, `-` a passage that must not count, `=` a page break.
"""

import textwrap
import zlib

FILLER = (
    " The vessel was built of steel and carried a cargo of sawn timber in two holds. Her crew had joined in the spring"
    " and had made the same passage on several occasions. The bridge was fitted with two radars and an autopilot."
)
REPORTS = {
    "maib": f"""
 Report on the grounding of the Nordic Tern on 3 March 2019
=
 CONTENTS
 SYNOPSIS 1
-1.3 Steering gear failure 4
 SECTION 5 - RECOMMENDATIONS 10
 ANNEXES
-Annex A: Notice on poor communication
 GLOSSARY OF ABBREVIATIONS AND ACRONYMS
-Blackout - loss of power caused by generator failure
=
 SYNOPSIS
+The general cargo vessel Nordic Tern grounded because the chief officer had fallen asleep on watch.
{FILLER}
 SECTION 1 - FACTUAL INFORMATION
 1.8 NIGHT WATCHES
 The guidance of the flag state gave this advice:
-"Poor communication between watchkeepers has caused many collisions. Inadequate training led to most of them."
 1.9 PREVIOUS/SIMILAR ACCIDENTS
 1.9.1 Osprey - collision
-The master of Osprey was inexperienced and this led to the collision.
 SECTION 2 - ANALYSIS
{FILLER}
+His fatigue resulted from an uninterrupted succession of demanding cargo operations during the preceding week.
 SECTION 3 - CONCLUSIONS
 3.1 SAFETY ISSUES THAT RESULTED IN
 RECOMMENDATIONS
+1. No lookout was posted during the hours of darkness, which contributed to the grounding.
 SECTION 4 - ACTION TAKEN
 Tern Shipping has:
-1. Replaced the faulty echo sounder
-5. Addressed the lack of drills on its other ships
""",
    "ntsb": f"""
 Issued: April 14, 2020
+On May 6, 2019, the cargo vessel Sea Gull II struck the Petrel because the pilot was distracted by his cell phone.
 What We Recommended
-As a result of this investigation, we asked the operator to address crew fatigue on all of its vessels.
=
 1 Factual Information
{FILLER}
 1.7 Postaccident Actions
-After the casualty the company replaced a defective radar.
 1.8 Related NTSB Investigations
-The towing vessel Fulmar sank due to a failure of her bilge pump.
 2 Analysis
{FILLER}
-In 2014, the Board investigated the grounding of the tanker Skua. Her mate had fallen asleep because of his workload.
 3.2 Probable Cause
+The probable cause of the collision was the failure of the pilot to keep a proper lookout.
 3.3 Lessons Learned: Cell Phone Use
-Inexperienced watchstanders have caused many casualties.
""",
    "atsb": f"""
 Engine room fire on board Southern Osprey, 8 July 2019
 What the ATSB found
+The crew had not been trained in the use of the fixed extinguishing installation.
 What's been done as a result
-The managers introduced software to track crew fatigue across the fleet.
 Safety message
-Poor communication has led to many shipboard fires.
=
 Contents
 The occurrence .......... 1
=
 On passage
+The response was delayed because no fire drills had been held on board for eleven months.
{FILLER}
 Related occurrences
 There have been several engine room fires.
 Grey Gull (MO-2011-004)
-The duty engineer was fatigued and this led to the fire.
 Safety analysis
{FILLER}
+The fracture of the pipe was caused by vibration from an incorrectly tightened supporting bracket.
 Proactive safety action taken by the managers
-The company said that it had dealt with the poor lookout.
""",
    "bsu": f"""
 Investigation Report 211/19
 12 August 2020
 Allision of the Skua with a lock gate on 10 September 2019
=
 1 SUMMARY
+The Skua struck the gate due to a failure of the controllable pitch propeller system.
{FILLER}
 3.2.5 Legal framework
-A master who was overtired or insufficiently trained committed an offence under the ordinance.
 3.2.6 Similar accidents investigated by the BSU
-The Gannet hit the same gate because her helmsman was fatigued.
 3.2.7 Voyage data recorder
+The recording showed that the master misunderstood the order, which resulted in a considerable delay.
{FILLER}
 7 SAFETY RECOMMENDATION(S)
 7.1 Introduction
-Crew fatigue in the canal is to be countered by a second watchkeeper.
 8 SOURCES
-Expert opinion on collisions caused by a poor lookout
""",
}
HEADER = ["Board of Inquiry", "Synthetic report on a blackout"]
ROWS = 9


def marked(board, mark):
    return [line[1:] for line in REPORTS[board].splitlines() if line[:1] == mark]


def _wrapped(text, width):
    """Long words are broken with a hyphen."""
    lines = textwrap.wrap(text, width)
    for at in range(len(lines) - 1):
        word = lines[at + 1].split()[0]
        if word.islower() and word.isalpha() and len(word) > 8:
            lines[at : at + 2] = f"{lines[at]} {word[:4]}-", lines[at + 1][4:]
    return lines


def pages(board, width, rows=ROWS):
    found = [[]]
    for line in REPORTS[board].splitlines():
        found += [[]] * (line == "=")
        for part in _wrapped(line[1:], width):
            found += [[]] * (len(found[-1]) == rows)
            found[-1].append(part)
    return found


def as_text(board, page_break):
    numbered = enumerate(pages(board, 80), 1)
    return page_break.join("\n".join([*HEADER, *page, f"- {number} -"]) for number, page in numbered).encode()


def in_two_columns(board, row_by_row):
    """With the header and footer drawn first, as word processors do."""
    streams = []
    for number, page in enumerate(pages(board, 50, 2 * ROWS), 1):
        placed = [(40 + 270 * (at // ROWS), 700 - 14 * (at % ROWS), line) for at, line in enumerate(page)]
        placed.sort(key=lambda each: -each[1] * row_by_row)
        placed[:0] = [(40, 815, HEADER[0]), (40, 803, HEADER[1]), (290, 30, str(number))]
        streams.append(" ".join(f"BT /F1 10 Tf {x} {y} Td ({line}) Tj ET" for x, y, line in placed))
    return _pdf(streams)


def pdf(pages, scanned=()):
    """The smallest PDF with these lines on its pages. A picture covers those whose index is in `scanned`."""
    picture = "q 595 0 0 842 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q "
    return _pdf(
        picture * (at in scanned) + "BT /F1 9 Tf 14 TL 40 800 Td " + " ".join(f"({line}) '" for line in lines) + " ET"
        for at, lines in enumerate(pages)
    )


def packed(line, spoilt=False):
    """One compressed page, with a few bytes overwritten if `spoilt`."""
    plain = f"BT /F1 9 Tf 40 800 Td ({line}) Tj ET".encode()
    stream = zlib.compress(plain)
    stream = stream[:60] + bytes(8) + stream[68:] if spoilt else stream
    old = b"<</Length %d>>stream\n%s" % (len(plain), plain)
    return _pdf([plain.decode()]).replace(old, b"<</Length %d/Filter/FlateDecode>>stream\n%s" % (len(stream), stream))


def locked():
    keys = f"/O<{'11' * 32}>/U<{'22' * 32}>"
    return pdf([["Secret"]]).replace(b"<</Root", f"<</Encrypt<</Filter/Standard/V 1/R 2/P -4{keys}>>/Root".encode())


def _pdf(streams):
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Helvetica"]
    objects[2] += "/Encoding/WinAnsiEncoding>>"
    for stream in streams:
        objects.append(f"<</Length {len(stream)}>>stream\n{stream}\nendstream")
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents {len(objects)} 0 R"
            "/Resources<</Font<</F1 3 0 R>>>>>>"
        )
    kids = [f"{number} 0 R" for number in range(5, len(objects) + 1, 2)]
    objects[1] = f"<</Type/Pages/Count {len(kids)}/Kids[{' '.join(kids)}]>>"
    numbered = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{numbered}trailer<</Root 1 0 R>>\n%%EOF".encode()
