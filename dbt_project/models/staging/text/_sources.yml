version: 2

sources:
  - name: landing
    tables:
      - name: reports
        description: One row an investigation report.
        config: {meta: {kind: reports}}
        columns:
          - {name: delivery, data_type: varchar, description: '{{ doc("delivery") }}'}
          - {name: row, data_type: bigint, description: '{{ doc("row") }}'}
          - {name: text, data_type: varchar, description: The passages that tell of the accident; NULL if it cannot be read.}
          - {name: summary, data_type: varchar, description: "What happened, by its own summary."}
          - {name: conclusions, data_type: "varchar[]", description: "The board's statements; NULL for a short narrative, which counts whole."}
          - {name: verdicts, data_type: "varchar[]", description: "What the heading over each statement says of it; empty if nothing."}
          - {name: unread, data_type: varchar, description: "Why it cannot be read: scanned, not English, or nothing on its own accident."}
          - {name: particulars, data_type: varchar, description: "Its opening, and the lines that give ships' names and numbers."}
          - {name: imo_numbers, data_type: "bigint[]", description: The IMO numbers in the particulars.}
          - {name: names, data_type: "varchar[]", description: The words in the particulars that could be a ship's name.}
          - {name: dates, data_type: "date[]", description: "The accident's date, then others within a week of it."}

  - name: derived
    tables:
      - name: text_findings
        description: One row a distinct text, with what it states of the accident.
        columns:
          - &text_hash {name: text_hash, data_type: varchar, description: The hash of the text.}
          - {name: accident_type, data_type: varchar, description: The type of accident that it tells of.}
          - {name: wind_speed, data_type: double, description: "The wind that it states, in m/s."}
          - {name: wave_height, data_type: double, description: "The wave height that it states, in metres."}
          - {name: nodes, data_type: "varchar[]", description: The variables that it mentions.}
          - {name: unread, data_type: varchar, description: Why the text could not be read.}

      - name: text_factors
        description: One row a text and a factor, where the text goes into causes (for sar_support, the response).
        columns:
          - *text_hash
          - {name: factor, data_type: varchar, description: The variable.}
          - {name: state, data_type: varchar, description: cited or not_cited.}
          - {name: sentence, data_type: varchar, description: "The first sentence that cites it, or else denies it."}

      - name: text_relations
        description: One row a relation in a text and a pair of variables that its ends name.
        columns:
          - *text_hash
          - {name: sentence, data_type: varchar, description: '{{ doc("relation_sentence") }}'}
          - {name: cause, data_type: varchar, description: '{{ doc("cause") }}'}
          - {name: effect, data_type: varchar, description: '{{ doc("effect") }}'}
          - {name: cue, data_type: varchar, description: '{{ doc("cue") }}'}
          - {name: hedged, data_type: boolean, description: '{{ doc("hedged") }}'}
          - {name: cause_node, data_type: varchar, description: '{{ doc("relation_node") }}'}
          - {name: effect_node, data_type: varchar, description: '{{ doc("relation_node") }}'}
