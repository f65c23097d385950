version: 2

models:
  - name: int_texts
    description: One row a narrative or a readable report.
    columns:
      - {name: document_id, description: '{{ doc("document_id") }}', data_tests: [not_null]}
      - {name: accident_id, description: '{{ doc("document_accident") }}'}
      - {name: source, description: '{{ doc("document_source") }}'}
      - {name: reference, description: '{{ doc("document_reference") }}'}
      - {name: occurred_on, description: '{{ doc("document_date") }}'}
      - {name: text, description: What is mined.}
      - {name: text_hash, description: The key of its findings.}

  - name: int_text_findings
    description: One row an accident with text. A factor is NULL where no text goes into causes.
    columns:
      - {name: accident_id, description: The accident., data_tests: [unique, not_null]}
      - {name: equipment_failure, description: "cited, not_cited or NULL."}
      - {name: sar_support, description: "cited, not_cited or NULL."}
      - {name: poor_emergency_preparedness, description: "cited, not_cited or NULL."}
      - {name: poor_communication, description: "cited, not_cited or NULL."}
      - {name: poor_lookout, description: "cited, not_cited or NULL."}
      - {name: fatigue, description: "cited, not_cited or NULL."}
      - {name: crew_incompetence, description: "cited, not_cited or NULL."}
      - {name: assessment_failure, description: "cited, not_cited or NULL."}
      - {name: wind_speed, description: "The wind that the text states, in m/s."}
      - {name: wave_height, description: "The wave height that the text states, in metres."}
      - {name: accident_type, description: The type of accident that the text tells of.}
