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
          - {name: summary, data_type: varchar, description: '{{ doc("report_summary") }}'}
          - {name: conclusions, data_type: "varchar[]", description: '{{ doc("conclusions") }}'}
          - {name: verdicts, data_type: "varchar[]", description: '{{ doc("verdicts") }}'}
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
          - {name: is_ruled_out, data_type: boolean, description: The text denies it.}
          - {name: sentence, data_type: varchar, description: "The first sentence that cites it, or else denies it."}

      - name: text_evidence
        description: One row a sentence of a text and a factor that it names.
        columns:
          - *text_hash
          - {name: position, data_type: integer, description: "Its place among the text's evidence, from 1."}
          - {name: factor, data_type: varchar, description: The variable.}
          - {name: role, data_type: varchar, description: '{{ doc("evidence_role") }}'}
          - {name: sentence, data_type: varchar, description: The sentence.}
          - {name: words, data_type: varchar, description: The words in it that name the factor.}
          - {name: words_start, data_type: integer, description: '{{ doc("words_start") }}'}
          - {name: words_end, data_type: integer, description: Where they end.}
          - {name: hedged, data_type: boolean, description: '{{ doc("hedged") }}'}

      - name: text_conclusions
        description: One row a statement among a report's conclusions.
        columns:
          - *text_hash
          - {name: position, data_type: integer, description: "Its place among the conclusions, from 1."}
          - {name: kind, data_type: varchar, description: '{{ doc("conclusion_kind") }}'}
          - {name: statement, data_type: varchar, description: The board's words.}
          - {name: factors, data_type: "varchar[]", description: The report's factors that it cites.}

      - name: learnt_types
        description: One row an accident with a narrative and no recorded type.
        columns:
          - {name: accident_id, data_type: varchar, description: The accident.}
          - {name: accident_type, data_type: varchar, description: The type that was recorded for narratives like it.}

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

models:
  - {name: stg_text__findings, description: "The source `text_findings`, as it is."}
  - {name: stg_text__factors, description: "The source `text_factors`, as it is."}
  - {name: stg_text__evidence, description: "The source `text_evidence`, as it is."}
  - {name: stg_text__conclusions, description: "The source `text_conclusions`, as it is."}
  - {name: stg_text__relations, description: "The source `text_relations`, as it is."}
  - {name: stg_text__learnt_types, description: "The source `learnt_types`, as it is."}
  - {name: stg_text__reports, description: "The source `reports`, with the key of each one's findings."}
