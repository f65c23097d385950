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
      - {name: conclusions, description: '{{ doc("conclusions") }}'}
      - {name: verdicts, description: '{{ doc("verdicts") }}'}

  - name: int_text_findings
    description: One row an accident with text.
    columns:
      - {name: accident_id, description: The accident., data_tests: [unique, not_null]}
      - {name: wind_speed, description: "The wind that the text states, in m/s."}
      - {name: wave_height, description: "The wave height that the text states, in metres."}
      - {name: accident_type, description: The type of accident that the text tells of.}
      - {name: type_is_learnt, description: "The rules were silent, and the type comes from narratives like it."}
